#!/usr/bin/env python3
"""Puts a test host behind a link with a delay and a rate, until it is ended. It needs no netem.

usage: slow_link.py HOST MILLISECONDS BYTES_PER_SECOND     (each way; run it in the switch's namespace)
"""

import collections
import fcntl
import os
import select
import struct
import subprocess
import sys
import time

TUNSETIFF, TUNSETOFFLOAD = 0x400454CA, 0x400454D0
IFF_TAP, IFF_NO_PI, IFF_VNET_HDR = 0x2, 0x1000, 0x4000
# TCP's segments pass as they are, 64 kB at a time, which is what lets Python keep up.
TUN_F_CSUM, TUN_F_TSO4 = 0x1, 0x2
LARGEST_PACKET = 1 << 17
LONGEST_QUEUE = 0.1  # seconds; beyond it packets are dropped


def ip(*words):
    subprocess.run(["ip", "link", *words], check=True)


def open_tap(name, bridge):
    tap = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(tap, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TAP | IFF_NO_PI | IFF_VNET_HDR))
    fcntl.ioctl(tap, TUNSETOFFLOAD, TUN_F_CSUM | TUN_F_TSO4)
    ip("set", name, "master", bridge, "up")
    return tap


class Lane:
    def __init__(self, entry, way_out, delay, rate):
        self.entry, self.way_out, self.delay, self.rate = entry, way_out, delay, rate
        self.packets = collections.deque()  # each with the time at which it arrives
        self.free_at = 0

    def take(self):
        packet = os.read(self.entry, LARGEST_PACKET)
        now = time.monotonic()
        if self.free_at - now < LONGEST_QUEUE:
            self.free_at = max(self.free_at, now) + len(packet) / self.rate
            self.packets.append((self.free_at + self.delay, packet))

    def deliver(self):
        """Returns the seconds until the next packet is due."""
        while self.packets and self.packets[0][0] <= time.monotonic():
            os.write(self.way_out, self.packets.popleft()[1])
        return max(self.packets[0][0] - time.monotonic(), 0) if self.packets else 1


def main(host, delay, rate):
    ip("add", f"near-{host}", "up", "type", "bridge")
    near, far = open_tap(f"in-{host}", f"near-{host}"), open_tap(f"out-{host}", "bridge0")
    ip("set", f"to-{host}", "master", f"near-{host}")
    lanes = {near: Lane(near, far, delay, rate), far: Lane(far, near, delay, rate)}
    print("ready", flush=True)
    while True:
        for tap in select.select(lanes, [], [], min(lane.deliver() for lane in lanes.values()))[0]:
            lanes[tap].take()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], float(sys.argv[2]) / 1000, float(sys.argv[3]))
