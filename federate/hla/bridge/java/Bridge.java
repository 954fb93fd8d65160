import hla.rti1516e.RtiFactory;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ServiceLoader;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/**
 * Relays the HLA 4 Federate Protocol to an IEEE 1516-2010 RTI. Frames arrive on standard input, and
 * leave by the file that the argument names, or by standard output if there is none.
 *
 * <p>One thread runs the vendor's code, calls and callbacks alike. The main thread only reads, so
 * that heartbeats are answered and the end of the input is seen even while the RTI hangs.
 */
public final class Bridge {
    private static final int EXIT_SETUP = 78; // the launcher shows our output as the error
    private static final long SECONDS_TO_LEAVE = 5;
    private static final long MILLISECONDS_BETWEEN_POLLS = 1; // of the RTI, while no call comes
    private static final int CALLS_BETWEEN_POLLS = 256;
    private static final Frames.Frame END = new Frames.Frame();

    private final Frames frames;
    private final BlockingQueue<Frames.Frame> requests = new LinkedBlockingQueue<>();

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
        new Thread(bridge::work, "bridge").start();
        try {
            bridge.listen();
        } catch (IOException ended) {
            // Opfor has gone.
        } finally {
            // The process ends, whatever the vendor's calls, threads and shutdown hooks do.
            bridge.requests.add(END);
            TimeUnit.SECONDS.sleep(SECONDS_TO_LEAVE);
            Runtime.getRuntime().halt(1);
        }
    }

    private void listen() throws IOException {
        for (; ; ) {
            Frames.Frame frame = frames.read();
            switch (frame.type) {
                case Frames.NEW_SESSION:
                    frames.write(Frames.SESSION_STATUS, null, 0);
                    break;
                case Frames.HEARTBEAT:
                    frames.write(Frames.HEARTBEAT_ANSWER, null, frame.sequence);
                    break;
                case Frames.TERMINATE:
                    frames.write(Frames.TERMINATED, null);
                    frames.flush();
                    return;
                case Frames.CALL:
                    requests.add(frame);
                    continue;
                default: // the answer to a callback, for which nothing waits
                    continue;
            }
            frames.flush();
        }
    }

    private void work() {
        Calls calls = load();
        int status = 0;
        try {
            relay(calls);
        } catch (Throwable fault) {
            System.err.println("the RTI failed: " + Calls.describe(fault));
            status = 1;
        }
        calls.abandon();
        System.exit(status);
    }

    private void relay(Calls calls) throws Exception {
        for (; ; ) {
            Frames.Frame call = requests.poll(MILLISECONDS_BETWEEN_POLLS, TimeUnit.MILLISECONDS);
            for (int made = 1; call != null; call = made++ < CALLS_BETWEEN_POLLS ? requests.poll() : null) {
                if (call == END) {
                    return;
                }
                frames.write(Frames.RESPONSE, calls.answer(call.payload), call.sequence);
            }
            frames.flush();
            calls.evoke();
            frames.flush();
        }
    }

    /** Finds the RTI as RtiFactoryFactory does. Older copies of that class fail on Java 9 and later. */
    private Calls load() {
        String reason = "no jar provides the service hla.rti1516e.RtiFactory; add the vendor's own jar";
        try {
            for (RtiFactory factory : ServiceLoader.load(RtiFactory.class)) {
                return new Calls(factory.getRtiAmbassador(), frames);
            }
        } catch (Throwable fault) {
            reason = Calls.describe(fault);
        }
        System.err.println("cannot load the RTI from --rti-classpath: " + reason);
        Runtime.getRuntime().halt(EXIT_SETUP);
        return null;
    }
}
