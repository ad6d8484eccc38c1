//! The operations `server.*` of the compiler's `ir/intrinsics.py`. Each connection has a thread.

mod connection;

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use crate::fault::{OrRaise, Site};
use crate::files::failure;
use crate::task::await_outside;
use crate::{List, Str};

const PATIENCE: Duration = Duration::from_secs(30);
const MOST_CONNECTIONS: usize = 1000;

/// The parts of a request, and where its reply goes.
type Arrival = (Vec<String>, Sender<Reply>);

struct Reply {
    status: u16,
    headers: Vec<String>,
    body: String,
}

struct Server {
    address: SocketAddr,
    most_bytes: usize,
    lobby: Mutex<Lobby>,
    change: Condvar,
}

#[derive(Default)]
struct Lobby {
    arrivals: VecDeque<Arrival>,
    /// A request counts from its arrival until its reply is sent.
    unanswered: usize,
    connections: Vec<Arc<TcpStream>>,
    is_closed: bool,
    is_listening: bool,
}

static NUMBERS: AtomicI64 = AtomicI64::new(1);

crate::host::state! {
    static OPEN: RefCell<BTreeMap<i64, Arc<Server>>> = RefCell::default();
    static OWED: RefCell<BTreeMap<i64, Sender<Reply>>> = RefCell::default();
}

impl Server {
    fn lobby(&self) -> MutexGuard<'_, Lobby> {
        self.lobby.lock().expect("no holder panics")
    }

    fn change<R>(&self, edit: impl FnOnce(&mut Lobby) -> R) -> R {
        let result = edit(&mut self.lobby());
        self.change.notify_all();
        result
    }

    /// False if it comes too late.
    fn admit(&self, arrival: Arrival) -> bool {
        self.change(|lobby| {
            if !lobby.is_closed {
                lobby.arrivals.push_back(arrival);
                lobby.unanswered += 1;
            }
            !lobby.is_closed
        })
    }

    fn next(&self) -> Option<Arrival> {
        let is_idle = |lobby: &mut Lobby| lobby.arrivals.is_empty() && !lobby.is_closed;
        let mut lobby = self.change.wait_while(self.lobby(), is_idle).ok()?;
        let arrival = lobby.arrivals.pop_front();
        if arrival.is_none() {
            let is_busy = |lobby: &mut Lobby| lobby.unanswered > 0 || lobby.is_listening;
            let (lobby, _) = self.change.wait_timeout_while(lobby, PATIENCE, is_busy).ok()?;
            lobby.connections.iter().for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
        }
        arrival
    }

    fn take_connections(self: Arc<Self>, listener: TcpListener) {
        for incoming in listener.incoming().take_while(|_| !self.lobby().is_closed) {
            let Ok(stream) = incoming else {
                // Most likely the process has no file descriptor to spare just now.
                thread::sleep(Duration::from_millis(10));
                continue;
            };
            if self.lobby().connections.len() < MOST_CONNECTIONS {
                let seat = Seat::take(&self, stream);
                drop(thread::Builder::new().spawn(move || connection::converse(&seat.0, &seat.1)));
            }
        }
        drop(listener);
        self.change(|lobby| lobby.is_listening = false);
    }
}

/// Keeps a connection on the list until its thread ends.
struct Seat(Arc<TcpStream>, Arc<Server>);

impl Seat {
    fn take(server: &Arc<Server>, stream: TcpStream) -> Self {
        let stream = Arc::new(stream);
        server.lobby().connections.push(stream.clone());
        Self(stream, server.clone())
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.1.lobby().connections.retain(|stream| !Arc::ptr_eq(stream, &self.0));
    }
}

pub fn listen(host: &str, port: i64, most_bytes: i64, site: Site) -> List<i64> {
    let (address, listener) = TcpListener::bind((host, port as u16))
        .and_then(|listener| Ok((listener.local_addr()?, listener)))
        .map_err(|error| failure("listen on", &format!("{host}:{port}"), &error))
        .or_raise(site);
    let lobby = Mutex::new(Lobby { is_listening: true, ..Lobby::default() });
    let most_bytes = most_bytes as usize;
    let server = Arc::new(Server { address, most_bytes, lobby, change: Condvar::new() });
    let number = NUMBERS.fetch_add(1, Relaxed);
    OPEN.with_borrow_mut(|open| open.insert(number, server.clone()));
    thread::spawn(move || server.take_connections(listener));
    List::from([number, address.port().into()])
}

pub fn accept(number: i64, site: Site) -> List<Str> {
    let server = OPEN.with_borrow(|open| open.get(&number).cloned());
    let Some((parts, sender)) = server.and_then(|it| await_outside(move || it.next(), site)) else {
        OPEN.with_borrow_mut(|open| open.remove(&number));
        return List::new();
    };
    let ticket = NUMBERS.fetch_add(1, Relaxed);
    OWED.with_borrow_mut(|owed| owed.insert(ticket, sender));
    [ticket.to_string()].into_iter().chain(parts).map(Str::from).collect()
}

pub fn reply(ticket: i64, status: i64, headers: &List<Str>, body: &str) {
    let headers = headers.iter().map(String::from).collect();
    if let Some(sender) = OWED.with_borrow_mut(|owed| owed.remove(&ticket)) {
        drop(sender.send(Reply { status: status as u16, headers, body: body.into() }));
    }
}

pub fn close(number: i64) {
    if let Some(server) = OPEN.with_borrow(|open| open.get(&number).cloned()) {
        if !server.change(|lobby| std::mem::replace(&mut lobby.is_closed, true)) {
            // Only a connection wakes the thread that listens.
            drop(TcpStream::connect_timeout(&server.address, Duration::from_secs(1)));
        }
    }
}
