import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A protocol buffer of the only two kinds of field that the services need: varints and bytes. */
final class Message {
    private static final int VARINT = 0, BYTES = 2;
    private static final byte[] EMPTY = {};

    private static final class Field {
        int number;
        long value;
        byte[] content; // null in a varint
    }

    private final List<Field> fields = new ArrayList<>();

    static Message parse(byte[] data) {
        return parse(ByteBuffer.wrap(data));
    }

    static Message parse(ByteBuffer in) {
        Message message = new Message();
        while (in.hasRemaining()) {
            long key = readVarint(in), value = readVarint(in);
            int number = (int) (key >> 3);
            if ((key & 7) == VARINT) {
                message.put(number, value);
            } else if ((key & 7) == BYTES && value >= 0 && value <= in.remaining()) {
                byte[] content = new byte[(int) value];
                in.get(content);
                message.put(number, content);
            } else {
                throw new IllegalArgumentException("malformed message");
            }
        }
        return message;
    }

    /** Returns the number of the first field, which in an envelope names the service. */
    int first() {
        return fields.get(0).number;
    }

    long number(int number) {
        for (Field field : fields) {
            if (field.number == number) {
                return field.value;
            }
        }
        return 0;
    }

    byte[] bytes(int number) {
        for (Field field : fields) {
            if (field.number == number && field.content != null) {
                return field.content;
            }
        }
        return EMPTY;
    }

    String text(int number) {
        return new String(bytes(number), StandardCharsets.UTF_8);
    }

    Message message(int number) {
        return parse(bytes(number));
    }

    /** Returns the entries of the set or map in a field. */
    List<Message> entries(int number) {
        List<Message> entries = new ArrayList<>();
        for (Field field : message(number).fields) {
            entries.add(parse(field.content));
        }
        return entries;
    }

    Message put(int number, long value) {
        Field field = new Field();
        field.number = number;
        field.value = value;
        fields.add(field);
        return this;
    }

    Message put(int number, byte[] content) {
        put(number, content.length);
        fields.get(fields.size() - 1).content = content;
        return this;
    }

    Message put(int number, String text) {
        return put(number, text.getBytes(StandardCharsets.UTF_8));
    }

    Message put(int number, Message message) {
        return put(number, message.encode());
    }

    byte[] encode() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Field field : fields) {
            writeVarint(out, field.number << 3 | (field.content == null ? VARINT : BYTES));
            writeVarint(out, field.value);
            if (field.content != null) {
                out.write(field.content, 0, field.content.length);
            }
        }
        return out.toByteArray();
    }

    private static long readVarint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte b = in.get();
            value |= (long) (b & 0x7F) << shift;
            if (b >= 0) {
                return value;
            }
        }
    }

    private static void writeVarint(ByteArrayOutputStream out, long value) {
        for (; value >>> 7 != 0; value >>>= 7) {
            out.write((int) value | 0x80);
        }
        out.write((int) value);
    }
}
