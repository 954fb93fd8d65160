import hla.rti1516e.*;
import hla.rti1516e.exceptions.RTIexception;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * HLA 4 lets a federate set the order and transport of a class's attributes. In 2010 they are set for
 * one object at a time, so this does that whenever the federate comes to own some.
 */
final class Defaults {
    interface Change {
        void apply(ObjectInstanceHandle object, AttributeHandleSet attributes) throws RTIexception;
    }

    private final RTIambassador rti;
    private final Map<ObjectClassHandle, List<Change>> changes = new HashMap<>();

    Defaults(RTIambassador rti) {
        this.rti = rti;
    }

    void add(ObjectClassHandle objectClass, AttributeHandleSet attributes, Change change) {
        changes.computeIfAbsent(objectClass, absent -> new ArrayList<>()).add((object, gained) -> {
            AttributeHandleSet affected = rti.getAttributeHandleSetFactory().create();
            for (AttributeHandle attribute : attributes) {
                if (gained == null ? rti.isAttributeOwnedByFederate(object, attribute) : gained.contains(attribute)) {
                    affected.add(attribute);
                }
            }
            if (!affected.isEmpty()) {
                change.apply(object, affected);
            }
        });
    }

    /** Applies the defaults to attributes just acquired, or to all that are owned if gained is null. */
    void apply(ObjectInstanceHandle object, AttributeHandleSet gained) throws RTIexception {
        if (!changes.isEmpty()) {
            for (Change change : changes.getOrDefault(rti.getKnownObjectClassHandle(object), new ArrayList<>())) {
                change.apply(object, gained);
            }
        }
    }

    void clear() {
        changes.clear();
    }
}
