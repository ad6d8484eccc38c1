package dev.mochi.javac;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps javac warm. It ends once it has been idle for a while, or its socket is deleted. */
final class Server {
    private static final long TICK_MILLIS = 1000;

    private final Path socket;
    private final Duration idle;
    private final AtomicInteger clients = new AtomicInteger();

    Server(Path socket, Duration idle) {
        this.socket = socket;
        this.idle = idle;
    }

    void run() throws IOException {
        Files.deleteIfExists(socket);
        try (var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
                var selector = Selector.open()) {
            listener.bind(UnixDomainSocketAddress.of(socket)).configureBlocking(false);
            listener.register(selector, SelectionKey.OP_ACCEPT);
            // Whoever started this process waits for its output to end.
            System.out.close();
            long lastBusy = System.nanoTime();
            while (Files.exists(socket) && System.nanoTime() - lastBusy < idle.toNanos()) {
                selector.select(key -> {}, TICK_MILLIS);
                SocketChannel client = listener.accept();
                if (client != null) {
                    serve(client);
                }
                if (client != null || clients.get() > 0) {
                    lastBusy = System.nanoTime();
                }
            }
        }
    }

    private void serve(SocketChannel client) {
        clients.incrementAndGet();
        Main.start(() -> {
            try (client) {
                Main.answer(Channels.newInputStream(client), Channels.newOutputStream(client));
            } finally {
                clients.decrementAndGet();
            }
        });
    }
}
