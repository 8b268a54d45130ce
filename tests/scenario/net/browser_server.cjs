// Gives the browser transport's test, under Node, a WebSocket class and a server to talk to.
// The path says what the server does.
globalThis.WebSocket = require('ws');

const testServer = new WebSocket.Server({ host: '127.0.0.1', port: 0 }, () => {
  globalThis.testPort = testServer.address().port;
});
testServer.on('connection', (socket, request) => {
  socket.on('message', (data) => socket.send(data));
  if (request.url === '/text') socket.send('text');
  if (request.url === '/large') socket.send(Buffer.alloc(513));
  if (request.url === '/flood') for (let i = 0; i < 10; i++) socket.send(Buffer.alloc(512));
  if (request.url === '/close') socket.close();
  if (request.url === '/busy') socket.close(1013, 'overloaded');
});
