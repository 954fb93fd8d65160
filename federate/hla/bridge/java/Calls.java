import hla.rti1516e.*;
import hla.rti1516e.exceptions.RTIexception;
import hla.rti1516e.exceptions.RTIinternalError;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes the protocol's calls on the RTI: those of calls.txt, and the few that HLA 4 has reshaped. */
final class Calls {
    private static final int CONNECT = 3, DEFAULT_TRANSPORT = 74, QUERY_OWNERSHIP = 87, DEFAULT_ORDER = 107,
            GET_TRANSPORT = 141, AUTOMATIC_RESIGN = 167;
    private static final int EXCEPTION = 1; // any other answer has its call's number plus one
    private static final double SECONDS_OF_CALLBACKS = 0.02; // at a stretch, before calls have their turn

    private final RTIambassador rti;
    private final Values values;
    private final Defaults defaults;
    private final Callbacks callbacks;
    private final Modules modules = new Modules();
    private final Map<Integer, Method> methods = new HashMap<>();
    private final List<Attempt> deferred = new ArrayList<>();
    // Portico loses timestamp order for good if it is asked for callbacks before the federate has joined.
    private boolean expectingCallbacks;
    private String federation; // last joined
    private ResignAction lastWill = ResignAction.CANCEL_THEN_DELETE_THEN_DIVEST;

    Calls(RTIambassador rti, Frames frames) throws IOException {
        this.rti = rti;
        values = new Values(rti);
        defaults = new Defaults(rti);
        callbacks = new Callbacks(frames, values, (object, attributes) -> {
            // The RTI takes no calls from within a callback, and may reuse the set after it.
            AttributeHandleSet gained = attributes.clone();
            deferred.add(() -> defaults.apply(object, gained));
        });
        Map<String, Integer> numbers = Table.read("calls.txt");
        for (Method method : RTIambassador.class.getMethods()) {
            String parameters = Arrays.stream(method.getParameterTypes()).map(Class::getSimpleName).collect(Collectors.joining(", "));
            Integer number = numbers.remove(method.getName() + "(" + parameters + ")");
            if (number != null) {
                methods.put(number, method);
            }
        }
        if (!numbers.isEmpty()) {
            throw new NoSuchMethodError("RTIambassador lacks " + numbers.keySet());
        }
    }

    /** Returns the CallResponse to a CallRequest. */
    Message answer(ByteBuffer payload) {
        try {
            Message envelope = Message.parse(payload);
            int number = envelope.first();
            return new Message().put(number + 1, call(number, envelope.message(number)));
        } catch (Throwable thrown) {
            Throwable fault = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            Message exception = fault instanceof RTIexception
                    ? new Message().put(1, fault.getClass().getSimpleName()).put(2, String.valueOf(fault.getMessage()))
                    : new Message().put(1, "RTIinternalError").put(2, describe(fault));
            return new Message().put(EXCEPTION, exception);
        } finally {
            modules.delete();
        }
    }

    /** Relays the callbacks that the RTI has ready. */
    void evoke() throws RTIexception {
        if (expectingCallbacks) {
            rti.evokeMultipleCallbacks(0, SECONDS_OF_CALLBACKS);
            deferred.forEach(Calls::attempt);
            deferred.clear();
        }
    }

    /** Leaves the RTI for a federate that may not have. One that has gets exceptions, which say nothing new. */
    void abandon() {
        attempt(() -> {
            rti.resignFederationExecution(lastWill);
            // Refused while others remain, but only this stops Portico's other federates from waiting for us.
            rti.destroyFederationExecution(federation);
        });
        attempt(rti::disconnect);
    }

    static String describe(Throwable fault) {
        return fault + (fault.getCause() == null ? "" : ", from " + describe(fault.getCause()));
    }

    private Message call(int number, Message request) throws Exception {
        switch (number) {
            case CONNECT:
                connect(request.message(1).text(3));
                return new Message();
            case DEFAULT_TRANSPORT:
                TransportationTypeHandle transport = values.read(TransportationTypeHandle.class, request, 3);
                return setDefault(request, (object, attributes) -> rti.requestAttributeTransportationTypeChange(object, attributes, transport));
            case DEFAULT_ORDER:
                OrderType order = values.read(OrderType.class, request, 3);
                return setDefault(request, (object, attributes) -> rti.changeAttributeOrderType(object, attributes, order));
            case QUERY_OWNERSHIP:
                for (AttributeHandle attribute : values.read(AttributeHandleSet.class, request, 2)) {
                    rti.queryAttributeOwnership(values.read(ObjectInstanceHandle.class, request, 1), attribute);
                }
                return new Message();
            case GET_TRANSPORT:
                return values.write(TransportationTypeHandle.class, new Message(), 1, transport(request.text(1)));
            case AUTOMATIC_RESIGN:
                lastWill = values.read(ResignAction.class, request, 1);
                return relay(number, request);
            default:
                return relay(number, request);
        }
    }

    private Message relay(int number, Message request) throws Exception {
        Method method = methods.get(number);
        if (method == null) {
            throw new RTIinternalError("the bridge to IEEE 1516-2010 does not carry this service");
        }
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            arguments[i] = types[i] == URL[].class ? modules.write(request.entries(i + 1)) : values.read(types[i], request, i + 1);
        }
        Object result = method.invoke(rti, arguments);
        Message response = values.write(method.getReturnType(), new Message(), 1, result);
        switch (method.getName()) {
            case "listFederationExecutions":
                expectingCallbacks = true;
                return response;
            case "resignFederationExecution":
            case "disconnect":
                expectingCallbacks = false;
                defaults.clear();
                return response;
            case "joinFederationExecution":
                federation = (String) arguments[Arrays.asList(types).lastIndexOf(String.class)];
                expectingCallbacks = true;
                return new Message().put(1, response.put(2, rti.getTimeFactory().getName()));
            case "registerObjectInstance":
                defaults.apply((ObjectInstanceHandle) result, null);
                return response;
            default:
                return response;
        }
    }

    private void connect(String settings) throws RTIexception {
        if (settings.isEmpty()) {
            rti.connect(callbacks.ambassador(), CallbackModel.HLA_EVOKED);
        } else {
            rti.connect(callbacks.ambassador(), CallbackModel.HLA_EVOKED, settings);
        }
    }

    private Message setDefault(Message request, Defaults.Change change) throws RTIexception {
        defaults.add(values.read(ObjectClassHandle.class, request, 1), values.read(AttributeHandleSet.class, request, 2), change);
        return new Message();
    }

    /** Portico cannot look up a transport by name, but every RTI has the standard's two to hand. */
    private TransportationTypeHandle transport(String name) throws RTIexception {
        switch (name) {
            case "HLAreliable":
                return rti.getTransportationTypeHandleFactory().getHLAdefaultReliable();
            case "HLAbestEffort":
                return rti.getTransportationTypeHandleFactory().getHLAdefaultBestEffort();
            default:
                return rti.getTransportationTypeHandle(name);
        }
    }

    private interface Attempt {
        void run() throws RTIexception;
    }

    /** Makes a call of the bridge's own, whose refusal there is nobody to tell of. */
    private static void attempt(Attempt attempt) {
        try {
            attempt.run();
        } catch (RTIexception | RuntimeException refused) {
            // The object, or the federate, has already gone.
        }
    }
}
