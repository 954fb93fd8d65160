import hla.rti1516e.*;
import hla.rti1516e.encoding.*;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;

/**
 * A federate that shares no code with Opfor. It joins late, asks for the platforms' values, decodes
 * them with the RTI's own encoders, and prints a line for each until it has seen as many as it is told to.
 */
public class Observer extends NullFederateAmbassador {
    private final EncoderFactory encoders = RtiFactoryFactory.getRtiFactory().getEncoderFactory();
    private final Set<ObjectInstanceHandle> seen = new HashSet<>();
    private AttributeHandle spatial, marking;

    Observer() throws Exception {}

    public static void main(String[] arguments) throws Exception {
        new Observer().watch(arguments[0], Integer.parseInt(arguments[1]));
        System.exit(0);
    }

    private void watch(String federation, int platforms) throws Exception {
        RTIambassador rti = RtiFactoryFactory.getRtiFactory().getRtiAmbassador();
        rti.connect(this, CallbackModel.HLA_EVOKED);
        rti.joinFederationExecution("Observer", "viewer", federation);
        ObjectClassHandle platform = rti.getObjectClassHandle("HLAobjectRoot.BaseEntity.PhysicalEntity.Platform");
        AttributeHandleSet attributes = rti.getAttributeHandleSetFactory().create();
        attributes.add(spatial = rti.getAttributeHandle(platform, "Spatial"));
        attributes.add(marking = rti.getAttributeHandle(platform, "Marking"));
        rti.subscribeObjectClassAttributes(platform, attributes);
        while (seen.size() < platforms) {
            rti.requestAttributeValueUpdate(platform, attributes, new byte[0]);
            rti.evokeMultipleCallbacks(1, 1.1);
        }
        rti.resignFederationExecution(ResignAction.NO_ACTION);
        try {
            rti.destroyFederationExecution(federation);
        } catch (hla.rti1516e.exceptions.FederatesCurrentlyJoined expected) {
            // Only this makes Portico leave its group, where the others would wait for us.
        }
    }

    @Override
    public void reflectAttributeValues(ObjectInstanceHandle object, AttributeHandleValueMap values, byte[] tag, OrderType order,
            TransportationTypeHandle transport, SupplementalReflectInfo info) {
        if (!values.containsKey(spatial) || !values.containsKey(marking) || !seen.add(object)) {
            return;
        }
        HLAfloat64BE x = encoders.createHLAfloat64BE(), y = encoders.createHLAfloat64BE(), z = encoders.createHLAfloat64BE();
        HLAfloat32BE psi = encoders.createHLAfloat32BE(), theta = encoders.createHLAfloat32BE();
        DataElement location = record(x, y, z), frozen = encoders.createHLAoctet();
        DataElement orientation = record(psi, theta, encoders.createHLAfloat32BE());
        // How many vectors follow the orientation, for each dead-reckoning algorithm from 1.
        int[] vectors = {0, 1, 2, 3, 2, 1, 2, 3, 2};
        HLAvariantRecord<HLAoctet> variants = encoders.createHLAvariantRecord(encoders.createHLAoctet());
        for (int i = 0; i < vectors.length; i++) {
            HLAfixedRecord variant = record(location, frozen, orientation);
            for (int n = 0; n < vectors[i]; n++) {
                variant.add(record(encoders.createHLAfloat32BE(), encoders.createHLAfloat32BE(), encoders.createHLAfloat32BE()));
            }
            variants.setVariant(encoders.createHLAoctet((byte) (i + 1)), variant);
        }
        HLAfixedArray<HLAoctet> letters = encoders.createHLAfixedArray(index -> encoders.createHLAoctet(), 11);
        try {
            variants.decode(values.get(spatial));
            record(encoders.createHLAoctet(), letters).decode(values.get(marking));
        } catch (DecoderException fault) {
            fault.printStackTrace();
            System.exit(1);
        }
        byte[] name = new byte[letters.size()];
        for (int i = 0; i < name.length; i++) {
            name[i] = letters.get(i).getValue();
        }
        int spare = values.get(spatial).length - variants.getEncodedLength();
        System.out.println("platform " + new String(name, StandardCharsets.US_ASCII).trim() + " " + x.getValue() + " " + y.getValue()
                + " " + z.getValue() + " " + psi.getValue() + " " + theta.getValue() + " " + spare);
    }

    private HLAfixedRecord record(DataElement... fields) {
        HLAfixedRecord record = encoders.createHLAfixedRecord();
        for (DataElement field : fields) {
            record.add(field);
        }
        return record;
    }
}
