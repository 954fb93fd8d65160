import hla.rti1516e.RTIambassador;
import hla.rti1516e.RtiFactory;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ServiceLoader;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/**
 * Relays the HLA 4 Federate Protocol to an IEEE 1516-2010 RTI. Frames arrive on standard input, and
 * leave by the file that the argument names, or by standard output if there is none.
 *
 * <p>One thread runs the vendor's code, a call at a time. The main thread only reads, so that
 * heartbeats are answered and the end of the input is seen even while the RTI hangs.
 */
public final class Bridge {
    private static final int EXIT_SETUP = 78; // the launcher shows our output as the error
    private static final long SECONDS_TO_LEAVE = 5;

    private final Frames frames;
    private final ThreadPoolExecutor caller =
            new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.DiscardPolicy());
    private final AtomicInteger unanswered = new AtomicInteger(); // answers to a burst of calls leave together
    private Calls calls; // belongs to the caller's thread

    private Bridge(Frames frames) {
        this.frames = frames;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        FileOutputStream out = arguments.length > 0 ? new FileOutputStream(arguments[0]) : new FileOutputStream(FileDescriptor.out);
        Bridge bridge = new Bridge(new Frames(new FileInputStream(FileDescriptor.in), out));
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
        // Ctrl-C reaches Opfor too, which needs us a moment longer in order to resign.
        Signal.handle(new Signal("INT"), SignalHandler.SIG_IGN);
        try {
            bridge.serve();
        } catch (IOException ended) {
            // Opfor has gone.
        } finally {
            bridge.leave();
        }
    }

    private void serve() throws IOException {
        caller.execute(this::load);
        for (; ; ) {
            Frames.Frame frame = frames.read();
            switch (frame.type) {
                case Frames.NEW_SESSION:
                    frames.send(Frames.SESSION_STATUS, null, 0);
                    break;
                case Frames.HEARTBEAT:
                    frames.send(Frames.HEARTBEAT_ANSWER, null, frame.sequence);
                    break;
                case Frames.CALL:
                    unanswered.incrementAndGet();
                    caller.execute(() -> answer(frame));
                    break;
                case Frames.TERMINATE:
                    frames.send(Frames.TERMINATED, null);
                    return;
                default: // the answer to a callback, for which nothing waits
            }
        }
    }

    private void load() {
        try {
            calls = new Calls(ambassador(), frames, caller);
        } catch (Throwable fault) {
            System.err.println("cannot load the RTI from --rti-classpath: " + Calls.describe(fault));
            Runtime.getRuntime().halt(EXIT_SETUP);
        }
    }

    /** Does what RtiFactoryFactory does. Older copies of that class fail on Java 9 and later. */
    private static RTIambassador ambassador() throws Exception {
        for (RtiFactory factory : ServiceLoader.load(RtiFactory.class)) {
            return factory.getRtiAmbassador();
        }
        throw new ClassNotFoundException("no jar provides an hla.rti1516e.RtiFactory; add the vendor's own jar");
    }

    private void answer(Frames.Frame frame) {
        try {
            frames.write(Frames.RESPONSE, calls.answer(frame.payload), frame.sequence);
            if (unanswered.decrementAndGet() == 0) {
                frames.flush();
            }
        } catch (IOException ended) {
            // The main thread sees the end too.
        }
    }

    /** Ends the process, whatever the vendor's calls, threads and shutdown hooks do. */
    private void leave() throws InterruptedException {
        caller.execute(() -> {
            calls.abandon();
            System.exit(0);
        });
        caller.shutdown();
        TimeUnit.SECONDS.sleep(SECONDS_TO_LEAVE);
        Runtime.getRuntime().halt(1);
    }
}
