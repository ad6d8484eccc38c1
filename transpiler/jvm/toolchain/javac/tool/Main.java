package dev.mochi.javac;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Compiles each job that arrives, on standard input or, given {@code SOCKET IDLE_SECONDS}, from
 * any number of clients. The other end is {@code session.py}.
 */
public final class Main {
    /** javac recurses on long chains of operators. */
    private static final long STACK_BYTES = 512L << 20;

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 0) {
            start(() -> answer(System.in, System.out));
        } else {
            var idle = Duration.ofSeconds(Long.parseLong(arguments[1]));
            new Server(Path.of(arguments[0]), idle).run();
        }
    }

    interface Work {
        void run() throws IOException;
    }

    static void start(Work work) {
        Runnable body = () -> {
            try {
                work.run();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        new Thread(null, body, "javac", STACK_BYTES).start();
    }

    static void answer(InputStream requests, OutputStream replies) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(requests));
        var out = new DataOutputStream(new BufferedOutputStream(replies));
        while (in.read() != -1) {
            Compilation.run(Job.read(in)).write(out);
            out.flush();
        }
    }
}
