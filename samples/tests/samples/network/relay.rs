//! A bad network between two ports on loopback.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use frameweave::Random;

/// Passes packets on late, out of order, twice, damaged or not at all, and adds some of its own.
pub(super) struct Relay {
    /// The port that each player binds, and the address at which it finds the other.
    pub(super) ends: [(u16, SocketAddr); 2],
    /// It guards no other data.
    is_done: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

fn any_socket() -> UdpSocket {
    UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap()
}

impl Relay {
    pub(super) fn start() -> Self {
        let sockets = [any_socket(), any_socket()];
        // The players' ports are found free, and let go.
        let players = [any_socket(), any_socket()].map(|socket| socket.local_addr().unwrap());
        let ends = [0, 1].map(|side| {
            sockets[side].connect(players[side]).unwrap();
            sockets[side].set_nonblocking(true).unwrap();
            (players[side].port(), sockets[side].local_addr().unwrap())
        });
        let is_done = Arc::<AtomicBool>::default();
        let flag = is_done.clone();
        Self { ends, is_done, thread: Some(thread::spawn(move || pass_on(&sockets, &flag))) }
    }
}

fn pass_on(sockets: &[UdpSocket; 2], is_done: &AtomicBool) {
    let (mut buffer, mut on_the_way, random) = ([0; 1 << 16], Vec::new(), &mut Random::new(1, 0));
    while !is_done.load(Relaxed) {
        for (side, socket) in sockets.iter().enumerate() {
            while let Ok(length) = socket.recv(&mut buffer) {
                let mut packet = buffer[..length].to_vec();
                let copies = [0, 2].get(random.below(10)).copied().unwrap_or(1);
                match random.below(40) {
                    0 => packet.truncate(random.below(length)),
                    1 => packet[random.below(length)] ^= 1 << random.below(8),
                    2 => packet.resize_with(random.below(40_000), || random.bits() as u8),
                    _ => {}
                }
                for _ in 0..copies {
                    let due = Instant::now() + Duration::from_micros(random.below(8000) as u64);
                    on_the_way.push((due, 1 - side, packet.clone()));
                }
            }
        }
        for (_, side, packet) in on_the_way.extract_if(.., |it| it.0 <= Instant::now()) {
            _ = sockets[side].send(&packet);
        }
        thread::sleep(Duration::from_micros(500));
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.is_done.store(true, Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
