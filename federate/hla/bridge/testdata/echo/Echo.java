import hla.rti1516e.*;
import hla.rti1516e.exceptions.ConnectionFailed;
import hla.rti1516e.exceptions.RTIinternalError;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.portico.impl.hla1516e.Rti1516eFactory;
import org.portico.impl.hla1516e.types.HLA1516eHandle;
import org.portico.impl.hla1516e.types.time.LongTimeFactory;

/**
 * A mock RTI for what Portico lacks: settings, integer time and retraction. It borrows Portico's
 * handles, sends a federate its own interactions, and never returns from resigning.
 */
public class Echo extends Rti1516eFactory {
    private FederateAmbassador federate;
    private int sent;

    @Override
    public RTIambassador getRtiAmbassador() throws RTIinternalError {
        RTIambassador portico = super.getRtiAmbassador();
        return (RTIambassador) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {RTIambassador.class},
                (proxy, method, arguments) -> serve(portico, method, arguments));
    }

    private Object serve(RTIambassador portico, Method method, Object[] a) throws Exception {
        switch (method.getName()) {
            case "connect":
                new FileOutputStream(FileDescriptor.out).write("a native library's banner\n".getBytes());
                if (a.length == 3) {
                    throw new ConnectionFailed((String) a[2]);
                }
                federate = (FederateAmbassador) a[0];
                return null;
            case "joinFederationExecution":
            case "getInteractionClassHandle":
                return new HLA1516eHandle(1);
            case "getTimeFactory":
                return new LongTimeFactory();
            case "sendInteraction":
                HLA1516eHandle handle = new HLA1516eHandle(++sent);
                federate.receiveInteraction((InteractionClassHandle) a[0], (ParameterHandleValueMap) a[1], null, OrderType.TIMESTAMP, handle,
                        (LogicalTime) a[3], OrderType.TIMESTAMP, handle, null);
                return new MessageRetractionReturn(true, handle);
            case "retract":
                federate.requestRetraction((MessageRetractionHandle) a[0]);
                return null;
            case "evokeMultipleCallbacks":
                return false;
            case "resignFederationExecution":
                Thread.sleep(Long.MAX_VALUE);
                return null;
            default:
                return method.invoke(portico, a);
        }
    }
}
