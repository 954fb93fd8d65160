import hla.rti1516e.*;
import hla.rti1516e.exceptions.MessageCanNoLongerBeRetracted;
import hla.rti1516e.exceptions.RTIexception;
import hla.rti1516e.time.*;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Converts between the fields of messages and the types of the 2010 interface. It goes by declared
 * type, as a vendor may use one class for every kind of handle.
 */
final class Values {
    interface Reader {
        Object read(Message message, int field) throws RTIexception;
    }

    interface Writer<T> {
        void write(Message message, int field, T value);
    }

    private interface Encoder {
        void encode(byte[] buffer, int offset);
    }

    private interface Decoder<T> {
        T decode(byte[] buffer, int offset) throws RTIexception;
    }

    /** How many of the latest timestamped messages, sent or received, can be retracted. */
    private static final int RETRACTABLE = 1 << 18;

    private final RTIambassador rti;
    private final Map<Class<?>, Reader> readers = new HashMap<>();
    private final Map<Class<?>, Writer<Object>> writers = new HashMap<>();

    // Retraction handles have no encoding in the 2010 interface, so they travel as serial numbers.
    private final Map<MessageRetractionHandle, Long> serials = new HashMap<>();
    private final Map<Long, MessageRetractionHandle> retractions = new HashMap<>();
    private long lastSerial;

    Values(RTIambassador rti) {
        this.rti = rti;
        addPlainTypes();
        addHandles();
        addCollections();
        addTimes();
    }

    <T> T read(Class<T> type, Message message, int field) throws RTIexception {
        @SuppressWarnings("unchecked") // Class.cast refuses a boxed primitive
        T value = (T) readers.get(type).read(message, field);
        return value;
    }

    /** Adds a field to a message, unless the value is null. */
    Message write(Class<?> type, Message message, int field, Object value) {
        if (value != null) {
            writers.get(type).write(message, field, value);
        }
        return message;
    }

    @SuppressWarnings("unchecked")
    private <T> void add(Class<T> type, Reader reader, Writer<T> writer) {
        readers.put(type, reader);
        writers.put(type, (Writer<Object>) writer);
    }

    private void addPlainTypes() {
        add(String.class, Message::text, Message::put);
        add(byte[].class, Message::bytes, Message::put);
        add(boolean.class, (m, f) -> m.number(f) != 0, (m, f, v) -> m.put(f, v ? 1 : 0));
        addEnum(OrderType.class);
        addEnum(ResignAction.class);
        addEnum(SynchronizationPointFailureReason.class);
        addEnum(SaveFailureReason.class);
        addEnum(RestoreFailureReason.class);
    }

    /** Both standards list an enumeration's values in the same order. */
    private <E extends Enum<E>> void addEnum(Class<E> type) {
        add(type, (m, f) -> type.getEnumConstants()[(int) m.number(f)], (m, f, v) -> m.put(f, v.ordinal()));
    }

    private void addHandles() {
        add(FederateHandle.class, handle((b, i) -> rti.getFederateHandleFactory().decode(b, i)),
                (m, f, v) -> putHandle(m, f, v.encodedLength(), v::encode));
        add(ObjectClassHandle.class, handle((b, i) -> rti.getObjectClassHandleFactory().decode(b, i)),
                (m, f, v) -> putHandle(m, f, v.encodedLength(), v::encode));
        add(ObjectInstanceHandle.class, handle((b, i) -> rti.getObjectInstanceHandleFactory().decode(b, i)),
                (m, f, v) -> putHandle(m, f, v.encodedLength(), v::encode));
        add(AttributeHandle.class, handle((b, i) -> rti.getAttributeHandleFactory().decode(b, i)),
                (m, f, v) -> putHandle(m, f, v.encodedLength(), v::encode));
        add(InteractionClassHandle.class, handle((b, i) -> rti.getInteractionClassHandleFactory().decode(b, i)),
                (m, f, v) -> putHandle(m, f, v.encodedLength(), v::encode));
        add(ParameterHandle.class, handle((b, i) -> rti.getParameterHandleFactory().decode(b, i)),
                (m, f, v) -> putHandle(m, f, v.encodedLength(), v::encode));
        add(TransportationTypeHandle.class, handle((b, i) -> rti.getTransportationTypeHandleFactory().decode(b, i)),
                (m, f, v) -> putHandle(m, f, v.encodedLength(), v::encode));
        add(MessageRetractionHandle.class, (m, f) -> retraction(word(m, f).getLong()), (m, f, v) -> putWord(m, f, serial(v)));
        add(MessageRetractionReturn.class, null,
                (m, f, v) -> putMaybe(m, f, MessageRetractionHandle.class, v.retractionHandleIsValid ? v.handle : null));
    }

    private void addCollections() {
        add(AttributeHandleSet.class, (m, f) -> fill(rti.getAttributeHandleSetFactory().create(), AttributeHandle.class, m, f),
                (m, f, v) -> putSet(m, f, AttributeHandle.class, v));
        add(FederateHandleSet.class, (m, f) -> fill(rti.getFederateHandleSetFactory().create(), FederateHandle.class, m, f),
                (m, f, v) -> putSet(m, f, FederateHandle.class, v));
        add(AttributeHandleValueMap.class, (m, f) -> fill(rti.getAttributeHandleValueMapFactory().create(8), AttributeHandle.class, m, f),
                (m, f, v) -> putMap(m, f, AttributeHandle.class, v));
        add(ParameterHandleValueMap.class, (m, f) -> fill(rti.getParameterHandleValueMapFactory().create(8), ParameterHandle.class, m, f),
                (m, f, v) -> putMap(m, f, ParameterHandle.class, v));
        add(FederationExecutionInformation.class, null,
                (m, f, v) -> m.put(f, write(String.class, new Message().put(1, v.federationExecutionName), 2, v.logicalTimeImplementationName)));
        add(FederationExecutionInformationSet.class, null, (m, f, v) -> putSet(m, f, FederationExecutionInformation.class, v));
    }

    /** Times go by value, because a vendor's own encoding need not be the standard's eight bytes. */
    private void addTimes() {
        add(LogicalTime.class, (m, f) -> {
            Object factory = rti.getTimeFactory();
            return factory instanceof HLAinteger64TimeFactory
                    ? ((HLAinteger64TimeFactory) factory).makeTime(word(m, f).getLong())
                    : ((HLAfloat64TimeFactory) factory).makeTime(word(m, f).getDouble());
        }, (m, f, v) -> {
            // A federation may have a time class of its own, which a federate outside logical time can do without.
            if (v instanceof HLAinteger64Time) {
                putWord(m, f, ((HLAinteger64Time) v).getValue());
            } else if (v instanceof HLAfloat64Time) {
                putWord(m, f, Double.doubleToLongBits(((HLAfloat64Time) v).getValue()));
            }
        });
        add(LogicalTimeInterval.class, (m, f) -> {
            Object factory = rti.getTimeFactory();
            return factory instanceof HLAinteger64TimeFactory
                    ? ((HLAinteger64TimeFactory) factory).makeInterval(word(m, f).getLong())
                    : ((HLAfloat64TimeFactory) factory).makeInterval(word(m, f).getDouble());
        }, null);
        add(TimeQueryReturn.class, null, (m, f, v) -> putMaybe(m, f, LogicalTime.class, v.timeIsValid ? v.time : null));
    }

    private static Reader handle(Decoder<?> decoder) {
        return (m, f) -> decoder.decode(m.message(f).bytes(1), 0);
    }

    private static void putHandle(Message message, int field, int length, Encoder encoder) {
        byte[] data = new byte[length];
        encoder.encode(data, 0);
        message.put(field, new Message().put(1, data));
    }

    private static ByteBuffer word(Message message, int field) {
        return ByteBuffer.wrap(message.message(field).bytes(1));
    }

    private static void putWord(Message message, int field, long bits) {
        putHandle(message, field, Long.BYTES, (data, offset) -> ByteBuffer.wrap(data).putLong(bits));
    }

    private void putMaybe(Message message, int field, Class<?> type, Object value) {
        message.put(field, write(type, new Message().put(1, value == null ? 0 : 1), 2, value));
    }

    private <H> Object fill(Collection<H> set, Class<H> type, Message message, int field) throws RTIexception {
        for (Message handle : message.entries(field)) {
            set.add(read(type, new Message().put(1, handle), 1));
        }
        return set;
    }

    private <H> Object fill(Map<H, byte[]> map, Class<H> type, Message message, int field) throws RTIexception {
        for (Message entry : message.entries(field)) {
            map.put(read(type, entry, 1), entry.bytes(2));
        }
        return map;
    }

    private <T> void putSet(Message message, int field, Class<T> type, Collection<T> set) {
        Message entries = new Message();
        set.forEach(entry -> write(type, entries, 1, entry));
        message.put(field, entries);
    }

    private <H> void putMap(Message message, int field, Class<H> type, Map<H, byte[]> map) {
        Message entries = new Message();
        map.forEach((handle, data) -> entries.put(1, write(byte[].class, write(type, new Message(), 1, handle), 2, data)));
        message.put(field, entries);
    }

    private long serial(MessageRetractionHandle handle) {
        if (!serials.containsKey(handle)) {
            serials.put(handle, ++lastSerial);
            retractions.put(lastSerial, handle);
            serials.remove(retractions.remove(lastSerial - RETRACTABLE));
        }
        return serials.get(handle);
    }

    private MessageRetractionHandle retraction(long serial) throws MessageCanNoLongerBeRetracted {
        if (!retractions.containsKey(serial)) {
            throw new MessageCanNoLongerBeRetracted("the bridge holds only the latest " + RETRACTABLE + " handles");
        }
        return retractions.get(serial);
    }
}
