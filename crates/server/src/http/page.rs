//! The page's files, which are built into the program.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use crate::protocol::Code;

#[derive(Embed)]
#[folder = "web"]
struct Web;

pub async fn index() -> Response {
    serve("index.html")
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
