//! One request and its response. A problem never holds a header's value or the URL.

use std::io::Read;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use encoding_rs::{Encoding, UTF_8};
use ureq::http::{Request, Response};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, AsSendBody, Body, Error};

use crate::any::Any;
use crate::console;
use crate::fault::Site;
use crate::map::Map;
use crate::task::await_outside;
use crate::text::Str;
use crate::value::Value;

/// Longer is the same as for ever, and could overflow the clock.
const MAX_SECONDS: f64 = 1e9;
const MAX_BODY_BYTES: u64 = 1 << 30;

/// The status, the headers and the body.
type Answer = (u16, Vec<(String, String)>, String);

/// `http.exchange` in the compiler's `ir/intrinsics.py`.
pub fn exchange(
    method: &str,
    url: &str,
    headers: &Map<Str, Str>,
    body: &Option<Str>,
    seconds: f64,
) -> Map<Str, Any> {
    console::flush();
    timed(|| crate::host::blocking(prepare(method, url, headers, body, seconds)))
}

/// As `exchange`, and other tasks run meanwhile.
pub fn exchange_waiting(
    method: &str,
    url: &str,
    headers: &Map<Str, Str>,
    body: &Option<Str>,
    seconds: f64,
    site: Site,
) -> Map<Str, Any> {
    timed(|| await_outside(prepare(method, url, headers, body, seconds), site))
}

/// The result holds nothing of Mochi's, so any thread can call it.
fn prepare(
    method: &str,
    url: &str,
    headers: &Map<Str, Str>,
    body: &Option<Str>,
    seconds: f64,
) -> impl FnOnce() -> Result<Answer, Error> + Send + 'static {
    let mut request = Request::builder().method(method).uri(url);
    for (name, value) in headers.keys().iter().zip(&headers.values()) {
        request = request.header(name.as_str(), value.as_str());
    }
    let expects_body = matches!(method, "POST" | "PUT" | "PATCH");
    let body = body.clone().map(String::from).or(expects_body.then(String::new));
    move || match body {
        Some(text) => read(send(request.body(text), seconds)?),
        None => read(send(request.body(()), seconds)?),
    }
}

fn timed(attempt: impl FnOnce() -> Result<Answer, Error>) -> Map<Str, Any> {
    let (start, reply) = (Instant::now(), Map::new());
    match attempt() {
        Ok((status, headers, body)) => {
            let headers: Map<Str, Str> =
                headers.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
            reply.set(&"status".into(), Any::Int(status.into()));
            reply.set(&"headers".into(), headers.into_any());
            reply.set(&"body".into(), Any::Str(body.into()));
        }
        Err(error) => reply.set(&"problem".into(), Any::Str(explain(error).into())),
    }
    reply.set(&"seconds".into(), Any::Float(start.elapsed().as_secs_f64()));
    reply
}

fn send(
    request: ureq::http::Result<Request<impl AsSendBody>>,
    seconds: f64,
) -> Result<Response<Body>, Error> {
    let limit = Some(Duration::from_secs_f64(seconds.min(MAX_SECONDS)));
    agent().run(agent().configure_request(request?).timeout_global(limit).build())
}

fn read(mut response: Response<Body>) -> Result<Answer, Error> {
    let headers = (response.headers().keys())
        .map(|name| (name, String::from_utf8_lossy(response.headers()[name].as_bytes())))
        .map(|(name, value)| (name.to_string(), value.into_owned()))
        .collect();
    let mut bytes = Vec::new();
    if response.body_mut().as_reader().take(MAX_BODY_BYTES + 1).read_to_end(&mut bytes)? as u64
        > MAX_BODY_BYTES
    {
        return Err(Error::BodyExceedsLimit(MAX_BODY_BYTES));
    }
    let named = response.body().charset().map(|name| name.trim_matches('"').as_bytes());
    let encoding = named.and_then(Encoding::for_label).unwrap_or(UTF_8);
    let text = encoding.decode_without_bom_handling(&bytes).0.into_owned();
    Ok((response.status().as_u16(), headers, text))
}

fn explain(error: Error) -> String {
    match error {
        Error::Timeout(_) => "timed out".into(),
        Error::Io(error) if error.kind() == std::io::ErrorKind::ConnectionRefused => {
            "cannot connect".into()
        }
        Error::Io(error) if error.get_ref().is_some_and(|it| it.is::<rustls::Error>()) => {
            format!("TLS failed: {error}")
        }
        Error::Io(error) => error.to_string(),
        Error::BodyExceedsLimit(_) => "the body is over 1 GiB".into(),
        Error::BadUri(_) | Error::Http(_) => "this is not a URL".into(),
        error => error.to_string(),
    }
}

/// It trusts the system's certificate authorities, or those of `SSL_CERT_FILE`.
#[allow(deprecated, reason = "the provider that replaces ring takes minutes to compile")]
fn agent() -> &'static Agent {
    static AGENT: OnceLock<Agent> = OnceLock::new();
    AGENT.get_or_init(|| {
        let roots = rustls_native_certs::load_native_certs().certs;
        let roots: Vec<_> = roots.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::new_with_certs(&roots))
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder().tls_config(tls.build()).user_agent("mochi");
        config
            .max_redirects(0)
            .http_status_as_error(false)
            .allow_non_standard_methods(true)
            .build()
            .into()
    })
}
