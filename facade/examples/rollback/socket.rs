//! A UDP socket that only this machine can reach. That of `ggrs` listens on every interface.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

use ggrs::{Message, NonBlockingSocket};

pub struct Loopback(UdpSocket);

impl Loopback {
    /// Binds a free port, and returns its address too.
    pub fn bind() -> io::Result<(Self, SocketAddr)> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        Ok((Self(socket), address))
    }
}

impl NonBlockingSocket<SocketAddr> for Loopback {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        // A packet that is not sent is as good as lost, and `ggrs` sends it again.
        if let Ok(packet) = postcard::to_allocvec(message) {
            let _ = self.0.send_to(&packet, address);
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut messages, mut packet) = (Vec::new(), [0; 4096]);
        while let Ok((length, sender)) = self.0.recv_from(&mut packet) {
            let message = postcard::from_bytes(&packet[..length]);
            messages.extend(message.map(|message| (sender, message)));
        }
        messages
    }
}
