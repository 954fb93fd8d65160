import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;

/** The frames of the one session. A pipe cannot be reconnected, so none is kept for resuming. */
final class Frames {
    static final int NEW_SESSION = 1, SESSION_STATUS = 2, HEARTBEAT = 3, HEARTBEAT_ANSWER = 4, TERMINATE = 5,
            TERMINATED = 6, CALL = 20, RESPONSE = 21, CALLBACK = 22;

    private static final int HEADER = 24, BUFFER = 1 << 16, NO_SEQUENCE = 0x80000000;
    private static final long SESSION = 1;

    static final class Frame {
        int sequence, type;
        ByteBuffer payload;
    }

    private final DataInputStream in;
    private final PrintStream out; // ignores a broken pipe, since the input then ends too
    private volatile int received = NO_SEQUENCE;
    private int next;

    Frames(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in, BUFFER));
        this.out = new PrintStream(new BufferedOutputStream(out, BUFFER));
    }

    Frame read() throws IOException {
        byte[] rest = new byte[in.readInt() - Integer.BYTES];
        in.readFully(rest);
        Frame frame = new Frame();
        frame.payload = ByteBuffer.wrap(rest);
        received = frame.sequence = frame.payload.getInt();
        frame.payload.getLong(); // the session
        frame.payload.getInt(); // the last of our frames that the client has
        frame.type = frame.payload.getInt();
        return frame;
    }

    /** Queues a frame whose payload is some 32-bit words, and then a message unless it is null. */
    synchronized void write(int type, Message message, int... words) {
        byte[] body = message == null ? new byte[0] : message.encode();
        ByteBuffer frame = ByteBuffer.allocate(HEADER + Integer.BYTES * words.length + body.length);
        frame.putInt(frame.capacity()).putInt(next++ & ~NO_SEQUENCE).putLong(SESSION).putInt(received).putInt(type);
        for (int word : words) {
            frame.putInt(word);
        }
        out.write(frame.put(body).array(), 0, frame.capacity());
    }

    void flush() {
        out.flush();
    }
}
