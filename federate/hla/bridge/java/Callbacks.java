import hla.rti1516e.*;
import hla.rti1516e.FederateAmbassador.SupplementalReceiveInfo;
import hla.rti1516e.FederateAmbassador.SupplementalReflectInfo;
import hla.rti1516e.FederateAmbassador.SupplementalRemoveInfo;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The federate's ambassador: it turns the RTI's callbacks into frames. */
final class Callbacks implements InvocationHandler {
    private static final int REFLECT = 31, RECEIVE = 33, REMOVE = 37, ACQUIRED = 51;

    private final Map<String, Integer> numbers = Table.read("callbacks.txt");
    private final Frames frames;
    private final Values values;
    private final BiConsumer<ObjectInstanceHandle, AttributeHandleSet> acquired;

    Callbacks(Frames frames, Values values, BiConsumer<ObjectInstanceHandle, AttributeHandleSet> acquired) throws IOException {
        this.frames = frames;
        this.values = values;
        this.acquired = acquired;
    }

    FederateAmbassador ambassador() {
        return (FederateAmbassador) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {FederateAmbassador.class}, this);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(this, arguments);
        }
        Integer number = numbers.get(method.getName());
        if (number == null) {
            return null; // an advisory, or the answer to a call that is not relayed
        }
        if (number == ACQUIRED) {
            acquired.accept((ObjectInstanceHandle) arguments[0], (AttributeHandleSet) arguments[1]);
        }
        List<Class<?>> types = Arrays.asList(method.getParameterTypes());
        boolean traffic = number == REFLECT || number == RECEIVE || number == REMOVE;
        Message body = traffic ? traffic(types, arguments) : inOrder(types, arguments);
        frames.write(Frames.CALLBACK, new Message().put(types.indexOf(LogicalTime.class) > 0 ? number + 1 : number, body));
        return null;
    }

    private Message inOrder(List<Class<?>> types, Object[] arguments) {
        Message body = new Message();
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i) == AttributeHandle.class) {
                // Ownership is reported for one attribute, where HLA 4 has a set.
                body.put(i + 1, values.write(AttributeHandle.class, new Message(), 1, arguments[i]));
            } else {
                values.write(types.get(i), body, i + 1, arguments[i]);
            }
        }
        return body;
    }

    /** Lays out an update, an interaction or a removal, whose arguments HLA 4 has rearranged. */
    private Message traffic(List<Class<?>> types, Object[] arguments) {
        int sent = types.indexOf(OrderType.class), time = types.indexOf(LogicalTime.class);
        Message body = inOrder(types.subList(0, sent), arguments);
        int field = sent + 1;
        boolean transported = types.contains(TransportationTypeHandle.class);
        if (transported) {
            values.write(TransportationTypeHandle.class, body, field++, arguments[sent + 1]);
        }
        values.write(FederateHandle.class, body, field++, producer(arguments[arguments.length - 1]));
        if (transported) {
            field++; // the regions in which it was sent
        }
        if (time >= 0) {
            values.write(LogicalTime.class, body, field++, arguments[time]);
            values.write(OrderType.class, body, field++, arguments[sent]);
            values.write(OrderType.class, body, field++, arguments[time + 1]);
            if (types.contains(MessageRetractionHandle.class)) {
                values.write(MessageRetractionHandle.class, body, field, arguments[time + 2]);
            }
        }
        return body;
    }

    /** Does not ask hasProducingFederate, whose answer Portico has the wrong way round. */
    private static FederateHandle producer(Object supplement) {
        try {
            if (supplement instanceof SupplementalReflectInfo) {
                return ((SupplementalReflectInfo) supplement).getProducingFederate();
            }
            if (supplement instanceof SupplementalReceiveInfo) {
                return ((SupplementalReceiveInfo) supplement).getProducingFederate();
            }
            return supplement == null ? null : ((SupplementalRemoveInfo) supplement).getProducingFederate();
        } catch (RuntimeException absent) {
            return null;
        }
    }
}
