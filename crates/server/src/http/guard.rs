//! Keeps other sites out of the server, and their code out of the page.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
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
pub struct Hosts {
    /// Those that proxies and tunnels go by.
    allowed: Vec<String>,
    /// What the server listens on.
    own: String,
    proxies: Vec<IpAddr>,
}

/// The other end of a connection.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// Whom a request is from, behind any proxy.
#[derive(Clone, Copy)]
pub struct Caller(pub IpAddr);

/// Other programs on this machine go by these names too, with other ports.
fn is_plain(name: &str) -> bool {
    name.eq_ignore_ascii_case("localhost")
        || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

impl Hosts {
    pub fn new(own: &str, allowed: &[String], proxies: &[IpAddr]) -> Hosts {
        Hosts { allowed: allowed.to_vec(), own: own.to_owned(), proxies: proxies.to_vec() }
    }

    fn allows(&self, name: &str) -> bool {
        self.allowed.iter().any(|listed| listed.eq_ignore_ascii_case(name))
    }

    fn lists(&self, name: &str) -> bool {
        !is_plain(name) && (self.allows(name) || self.own.eq_ignore_ascii_case(name))
    }

    /// A proxy adds its own caller to the end of the header. Anyone can write what comes before.
    fn caller(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let is_proxy = |it: IpAddr| {
            self.proxies.contains(&it.to_canonical())
                || (it.to_canonical().is_loopback() && !self.allowed.is_empty())
        };
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut chain = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(','));
        let mut caller = peer;
        while let Some(next) = is_proxy(caller).then(|| chain.next()?.trim().parse().ok()).flatten()
        {
            caller = next;
        }
        caller
    }

    /// A proxy may have put its own idea of the host, or of the port, in the request.
    fn is_own_page(&self, origin: &str, host: &Authority) -> bool {
        let schemes = [("http://", 80), ("https://", 443)].into_iter();
        let mut pages = schemes
            .filter_map(|(scheme, port)| Some((authority(origin.strip_prefix(scheme)?)?, port)));
        let Some((page, usual_port)) = pages.next() else { return false };
        if !page.host().eq_ignore_ascii_case(host.host()) {
            return self.lists(page.host());
        }
        let [own, told] = [&page, host].map(Authority::port_u16);
        own.unwrap_or(usual_port) == told.unwrap_or(usual_port)
            || (self.allows(page.host())
                && (told.is_none() || (own.is_none() && self.lists(page.host()))))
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
        match self.is_own_page(&origin, &host) {
            true => Ok(()),
            false => Err(format!("a page from `{origin}` may not use this server")),
        }
    }
}

fn authority(text: &str) -> Option<Authority> {
    text.parse().ok().filter(|_| !text.contains('@'))
}

pub async fn guard(
    State(hosts): State<Arc<Hosts>>,
    Extension(Peer(peer)): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let caller = Caller(hosts.caller(peer, request.headers()));
    request.extensions_mut().insert(caller);
    let mut response = match hosts.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(why) => (StatusCode::FORBIDDEN, why + "\n").into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
