// A stock WebSocket client. It sends each message back in two fragments, and succeeds if the
// server closes it properly.
const WebSocket = require('ws');

const socket = new WebSocket(process.argv[2]);
socket.on('message', (data) => {
  socket.send(data.subarray(0, 1), { fin: false });
  socket.send(data.subarray(1));
});
socket.on('close', (status) => process.exit(status === 1000 ? 0 : 1));
