//! Keeps other sites out of the server, and their code out of the page.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// Trusted types with no policy forbid every way of turning a string into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// Each is added to a response that has none of its own.
const HEADERS: [(HeaderName, &str); 5] = [
    (CONTENT_SECURITY_POLICY, POLICY),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "no-referrer"),
    (CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// The names by which the server may be called, besides `localhost` and any IP address.
///
/// Another site can point a name of its own at this machine, but cannot become an IP address.
pub struct Hosts(Vec<String>);

/// Other programs on this machine go by these names too, with other ports.
fn is_plain(name: &str) -> bool {
    name.eq_ignore_ascii_case("localhost")
        || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

impl Hosts {
    pub fn new<'a>(names: impl Iterator<Item = &'a String>) -> Hosts {
        Hosts(names.filter(|name| !is_plain(name)).cloned().collect())
    }

    fn lists(&self, name: &str) -> bool {
        self.0.iter().any(|listed| listed.eq_ignore_ascii_case(name))
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), String> {
        let text = |value: &HeaderValue| value.to_str().unwrap_or_default().to_owned();
        let host = headers.get(HOST).and_then(|host| authority(&text(host)));
        let host = host.ok_or("this request names no host")?;
        let name = host.host();
        if !is_plain(name) && !self.lists(name) {
            return Err(format!(
                "this server does not answer to the name `{name}`; \
                 start it with `--allow-host {name}` if it should"
            ));
        }
        // Only browsers send an origin, and only they can be made to call on another site's behalf.
        let Some(origin) = headers.get(ORIGIN).map(text) else { return Ok(()) };
        let page = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
        // A proxy may have put its own idea of the host in the request.
        let is_ours =
            |page: Authority| page == host || (page.host() != name && self.lists(page.host()));
        match page.and_then(authority).is_some_and(is_ours) {
            true => Ok(()),
            false => Err(format!("a page from `{origin}` may not use this server")),
        }
    }
}

fn authority(text: &str) -> Option<Authority> {
    text.parse().ok().filter(|_| !text.contains('@'))
}

pub async fn guard(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    let mut response = match hosts.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(why) => (StatusCode::FORBIDDEN, why + "\n").into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
