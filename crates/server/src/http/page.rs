//! The page's files, which are built into the program.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use super::Site;
use crate::protocol::{Code, Refusal};

/// The editor and a report bring their own styles.
const STUDIO_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

#[derive(Embed)]
#[folder = "web"]
struct Web;

pub async fn index() -> Response {
    serve("index.html")
}

pub async fn studio(State(site): State<Arc<Site>>) -> Result<Response, Refusal> {
    site.workplace()?;
    Ok(([(CONTENT_SECURITY_POLICY, STUDIO_POLICY)], serve("studio/index.html")).into_response())
}

pub async fn file(Path(name): Path<String>) -> Response {
    serve(&name)
}

fn serve(name: &str) -> Response {
    let Some(file) = Web::get(name) else {
        return Code::NotFound.because("the page has no such file").into_response();
    };
    let kind = format!("{}; charset=utf-8", file.metadata.mimetype());
    ([(CONTENT_TYPE, kind)], file.data).into_response()
}
