"""Plays Pupil Capture on libzmq: prints its port, then publishes the records of a .pldata file to one subscriber."""
import sys

import msgpack
import zmq

context = zmq.Context()
remote, gaze = context.socket(zmq.REP), context.socket(zmq.XPUB)
gaze_port = gaze.bind_to_random_port("tcp://127.0.0.1")
print(remote.bind_to_random_port("tcp://127.0.0.1"), flush=True)
while True:
    ready, _, _ = zmq.select([remote, gaze], [], [])
    if remote in ready:
        remote.send_string({"SUB_PORT": str(gaze_port), "t": "-12.5", "v": "3.5"}[remote.recv_string()])
    if gaze in ready and gaze.recv()[0] == 1:
        with open(sys.argv[1], "rb") as file:
            for _, record in msgpack.Unpacker(file):
                gaze.send_multipart([b"pupil.0.3d", record])
                gaze.send_multipart([b"gaze.3d.01.", record, b"extra"])
