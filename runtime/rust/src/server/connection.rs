//! Moves the bytes of one connection. ureq-proto knows the protocol.

use std::error::Error;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc;
use std::time::Instant;

use ureq_proto::http::{header, Method, Request, Response};
use ureq_proto::server::state::{ProvideResponse, RecvBody};
use ureq_proto::server::{RecvRequestResult, Reply as Exchange};

use super::{Reply, Server, PATIENCE};

const MOST_HEAD_BYTES: usize = 64 << 10;
const CHUNK: usize = 16 << 10;
const MALFORMED: &[u8] =
    b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

type Fallible<T> = Result<T, Box<dyn Error>>;

struct Connection<'a> {
    stream: &'a TcpStream,
    /// What has come and is not yet used.
    input: Vec<u8>,
    deadline: Instant,
}

pub(super) fn converse(stream: &TcpStream, server: &Server) {
    let mut connection = Connection { stream, input: Vec::new(), deadline: Instant::now() };
    loop {
        match connection.answer(server) {
            Ok(true) => continue,
            Err(error) if error.is::<ureq_proto::Error>() => {
                drop(connection.stream.write_all(MALFORMED));
            }
            _ => {}
        }
        return connection.linger();
    }
}

impl Connection<'_> {
    /// Serves one request, and tells whether there may be another.
    fn answer(&mut self, server: &Server) -> Fallible<bool> {
        self.deadline = Instant::now() + PATIENCE;
        self.stream.set_nodelay(true)?;
        self.stream.set_write_timeout(Some(PATIENCE))?;
        let (request, next) = self.read_head()?;
        let (bytes, exchange) = match next {
            RecvRequestResult::ProvideResponse(exchange) => (Vec::new(), exchange),
            RecvRequestResult::RecvBody(exchange) => self.read_body(exchange, server.most_bytes)?,
            RecvRequestResult::Send100(exchange) => {
                let mut output = [0; 64];
                let (count, exchange) = exchange.accept(&mut output)?;
                self.stream.write_all(&output[..count])?;
                self.read_body(exchange, server.most_bytes)?
            }
        };
        let is_whole = bytes.len() <= server.most_bytes;
        let (problem, body) = match String::from_utf8(bytes) {
            _ if !is_whole => ("too large", String::new()),
            Ok(text) => ("", text),
            Err(_) => ("undecodable", String::new()),
        };
        let (method, target) = (request.method().to_string(), request.uri().to_string());
        let client = self.stream.peer_addr()?.ip().to_canonical().to_string();
        let mut parts = vec![problem.into(), method, latin1(target.as_bytes()), client, body];
        for (name, value) in request.headers() {
            parts.extend([name.to_string(), latin1(value.as_bytes())]);
        }
        let (sender, receiver) = mpsc::channel();
        if !server.admit((parts, sender)) {
            return Ok(false);
        }
        let is_head = request.method() == Method::HEAD;
        let sent = receiver.recv().map(|reply| self.write(exchange, &reply, is_head));
        server.change(|lobby| lobby.unanswered -= 1);
        Ok(sent?? && is_whole)
    }

    fn read_head(&mut self) -> Fallible<(Request<()>, RecvRequestResult)> {
        let mut exchange = Exchange::new()?;
        // Otherwise the body of a GET would be taken for the next request.
        exchange.force_recv_body();
        loop {
            if let (used, Some(request)) = exchange.try_request(&self.input)? {
                self.input.drain(..used);
                return Ok((request, exchange.proceed().ok_or("the head is not whole")?));
            }
            self.receive()?;
        }
    }

    /// It stops once it has more than `most_bytes`.
    fn read_body(
        &mut self,
        mut exchange: Exchange<RecvBody>,
        most_bytes: usize,
    ) -> Fallible<(Vec<u8>, Exchange<ProvideResponse>)> {
        let (mut body, mut output) = (Vec::new(), [0; CHUNK]);
        while !exchange.is_ended() && body.len() <= most_bytes {
            let (used, count) = exchange.read(&self.input, &mut output)?;
            self.input.drain(..used);
            body.extend(&output[..count]);
            if used == 0 && !exchange.is_ended() {
                self.receive()?;
            }
        }
        Ok((body, exchange.abandon()))
    }

    fn receive(&mut self) -> io::Result<()> {
        // A time-out of zero is refused, which is what ends a request that is late.
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left))?;
        let mut chunk = [0; CHUNK];
        let count = self.stream.read(&mut chunk)?;
        if count == 0 || self.input.len() >= MOST_HEAD_BYTES {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.input.extend(&chunk[..count]);
        Ok(())
    }

    /// Tells whether the connection can go on.
    fn write(
        &mut self,
        exchange: Exchange<ProvideResponse>,
        reply: &Reply,
        is_head: bool,
    ) -> Fallible<bool> {
        use ureq_proto::server::SendResponseResult::{Cleanup, SendBody};

        let mut response = Response::builder().status(reply.status);
        for pair in reply.headers.chunks(2) {
            response = response.header(&pair[0], &pair[1]);
        }
        if !matches!(reply.status, 204 | 304) {
            response = response.header(header::CONTENT_LENGTH, reply.body.len());
        }
        let mut exchange = exchange.provide(response.body(())?)?;
        let mut output =
            vec![0; CHUNK + reply.headers.iter().map(|it| it.len() + 2).sum::<usize>()];
        let mut end = 0;
        while !exchange.is_finished() {
            end += exchange.write(&mut output[end..])?;
        }
        output.truncate(end);
        output.extend(if is_head { "" } else { &reply.body }.as_bytes());
        self.stream.write_all(&output)?;
        let ended = match exchange.proceed() {
            Cleanup(ended) => ended,
            SendBody(mut exchange) => {
                exchange.consume_direct_write(reply.body.len())?;
                exchange.proceed()
            }
        };
        Ok(!ended.must_close_connection())
    }

    /// To close with bytes unread would reset the connection, and lose the reply.
    fn linger(mut self) {
        drop(self.stream.shutdown(Shutdown::Write));
        loop {
            self.input.clear();
            if self.receive().is_err() {
                return;
            }
        }
    }
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).collect()
}
