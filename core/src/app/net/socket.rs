//! A UDP socket that hears only the other player, and drops each packet that makes no sense.
//!
//! A packet is a tag, a checksum and MessagePack. The checksum is against accidents: nothing here
//! proves who sent a packet, or hides it.

use std::cell::RefCell;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::ledger::Status;
use crate::scene::decode;

const TAG: &[u8] = b"frameweave 1";
const MAX_PACKET: usize = 16 << 10;
/// So that a flood cannot hold up a frame.
const MOST_PACKETS_A_POLL: usize = 256;

#[derive(Serialize, Deserialize)]
enum Packet {
    Ggrs(Message),
    Status(Status),
}

/// GGRS owns one clone, and the session another.
#[derive(Clone)]
pub(super) struct Socket(Rc<Shared>);

struct Shared {
    socket: UdpSocket,
    /// What has come, and is not for GGRS.
    statuses: RefCell<Vec<Status>>,
}

impl Socket {
    pub(super) fn bind(local: SocketAddr, peer: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(local)?;
        socket.connect(peer)?;
        socket.set_nonblocking(true)?;
        Ok(Self(Rc::new(Shared { socket, statuses: RefCell::default() })))
    }

    pub(super) fn send_status(&self, status: Status) {
        self.send(&Packet::Status(status));
    }

    pub(super) fn take_statuses(&self) -> Vec<Status> {
        self.0.statuses.take()
    }

    /// A packet that cannot be sent counts as lost.
    fn send(&self, packet: &Packet) {
        if let Ok(body) = rmp_serde::to_vec(packet) {
            _ = self.0.socket.send(&[TAG, &xxh3_64(&body).to_le_bytes(), &body].concat());
        }
    }
}

impl NonBlockingSocket<()> for Socket {
    fn send_to(&mut self, message: &Message, (): &()) {
        self.send(&Packet::Ggrs(message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        let (mut buffer, mut messages) = ([0; MAX_PACKET], Vec::new());
        for _ in 0..MOST_PACKETS_A_POLL {
            match self.0.socket.recv(&mut buffer).map(|length| unpack(&buffer[..length])) {
                Ok(Some(Packet::Ggrs(message))) => messages.push(((), message)),
                Ok(Some(Packet::Status(status))) => self.0.statuses.borrow_mut().push(status),
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => break,
                // An error here says that an earlier packet found nobody listening.
                Ok(None) | Err(_) => {}
            }
        }
        messages
    }
}

fn unpack(bytes: &[u8]) -> Option<Packet> {
    let (checksum, body) = bytes.strip_prefix(TAG)?.split_first_chunk()?;
    let packet = (xxh3_64(body) == u64::from_le_bytes(*checksum)).then(|| decode(body).ok())??;
    match &packet {
        Packet::Ggrs(message) if is_safe(message) != Some(true) => None,
        _ => Some(packet),
    }
}

/// GGRS expands the inputs in a message to whatever length they claim, and obeys a claim that a
/// player has left at any frame. Its fields are private, so they are read through serde.
fn is_safe(message: &Message) -> Option<bool> {
    let message = serde_json::to_value(message).ok()?;
    let Some(input) = message["body"].get("Input") else { return Some(true) };
    let players = input["peer_connect_status"].as_array()?;
    let bytes = Vec::<u8>::deserialize(&input["bytes"]).ok()?;
    let has_left = |player: &Value| player["disconnected"] == true;
    Some(expanded_length(&bytes)? <= MAX_PACKET && !players.iter().any(has_left))
}

/// The length of run-length encoded bytes. Each run starts with a varint. If that is odd, a quarter
/// of it is the length of a repeat. If it is even, half of it is the number of bytes that follow.
fn expanded_length(mut bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    while !bytes.is_empty() {
        let (varint, rest) =
            bytes.split_at(bytes.iter().take(3).position(|byte| byte & 0x80 == 0)? + 1);
        let header = varint.iter().rfold(0, |value, byte| value << 7 | usize::from(byte & 0x7f));
        let (run, following) =
            if header % 2 == 1 { (header / 4, 0) } else { (header / 2, header / 2) };
        (length, bytes) = (length + run, rest.get(following..)?);
    }
    Some(length)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn input(bytes: &[u8], has_left: bool) -> Vec<u8> {
        let players = json!([{ "disconnected": has_left, "last_frame": 3 }]);
        let input = json!({
            "peer_connect_status": players, "disconnect_requested": false,
            "start_frame": 0, "ack_frame": 0, "bytes": bytes,
        });
        let message = json!({ "header": { "magic": 1 }, "body": { "Input": input } });
        let body =
            rmp_serde::to_vec(&Packet::Ggrs(Message::deserialize(message).unwrap())).unwrap();
        [TAG, &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    #[test]
    fn a_well_formed_packet_is_dropped_if_it_would_expand_without_bound_or_read_past_its_end() {
        assert!(unpack(&input(&[4, 1, 2, 9], false)).is_some());
        assert!(unpack(&input(&[4, 1, 2, 9], true)).is_none());
        for bytes in [&[0xff, 0xff, 0x7f][..], &[0xff; 10], &[8, 1], &[0x80]] {
            assert!(unpack(&input(bytes, false)).is_none(), "{bytes:?}");
        }
    }

    #[test]
    fn any_changed_byte_or_cut_drops_a_packet() {
        let packet = input(&[4, 1, 2, 9], false);
        for place in 0..packet.len() {
            let mut changed = packet.clone();
            changed[place] ^= 1;
            assert!(unpack(&changed).is_none() && unpack(&packet[..place]).is_none());
        }
    }
}
