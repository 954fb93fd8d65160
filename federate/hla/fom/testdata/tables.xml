<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
<modelIdentification><name>Harbour</name><type>FOM</type><version>1.2</version>
  <reference><type>Dependency</type><identification>Sea</identification></reference></modelIdentification>
<serviceUtilization><connect isUsed="true"/></serviceUtilization>
<objects><objectClass><name>HLAobjectRoot</name><objectClass><name>Ship</name><directedInteraction><name>Hail</name></directedInteraction>
  <attribute><name>Call</name><dataType>HLAunicodeString</dataType><valueRequired>true</valueRequired>
    <dimensions><dimension>Berth</dimension></dimensions><transportation>Radio</transportation><order>TimeStamp</order></attribute>
</objectClass></objectClass></objects>
<interactions><interactionClass><name>HLAinteractionRoot</name><interactionClass><name>Hail</name><transportation>HLAbestEffort</transportation>
  <parameter><name>From</name><dataType>ShipRef</dataType></parameter></interactionClass></interactionClass></interactions>
<dimensions><dimension><name>Berth</name><inputDataTypes><dataType>HLAcount</dataType></inputDataTypes><upperBound>12</upperBound></dimension></dimensions>
<time><logicalTime><dataType>HLAfloat64Time</dataType></logicalTime><logicalTimeInterval><dataType>HLAfloat64Time</dataType></logicalTimeInterval></time>
<tags><updateReflectTag><dataType>HLAASCIIstring</dataType></updateReflectTag></tags>
<synchronizations><synchronizationPoint><label>Dawn</label><dataType>HLAcount</dataType></synchronizationPoint></synchronizations>
<transportations><transportation><name>Radio</name><reliable>No</reliable></transportation></transportations>
<switches><autoProvide isEnabled="true"/><automaticResignAction resignAction="DeleteObjects"/></switches>
<updateRates><updateRate><name>Slow</name><rate>0.2</rate></updateRate></updateRates>
<dataTypes>
  <referenceDataTypes><referenceDataType><name>ShipRef</name><representation>HLAunicodeString</representation>
    <referenceClass>Ship</referenceClass><referencedAttribute>Call</referencedAttribute></referenceDataType></referenceDataTypes>
  <enumeratedDataTypes><enumeratedData><name>Rig</name><representation>HLAoctet</representation>
    <enumerator><name>Sloop</name><value>1</value></enumerator><enumerator><name>Ketch</name><value>2</value></enumerator>
    <enumerator><name>Yawl</name><value>3</value></enumerator><enumerator><name>Hulk</name><value>4</value></enumerator></enumeratedData></enumeratedDataTypes>
  <arrayDataTypes>
    <arrayData><name>Depths</name><dataType>HLAfloat64BE</dataType><cardinality>Dynamic</cardinality><encoding>HLAvariableArray</encoding></arrayData>
    <arrayData><name>Pair</name><dataType>Log</dataType><cardinality>2</cardinality><encoding>HLAfixedArray</encoding></arrayData>
    <arrayData><name>Tokens</name><dataType>HLAtoken</dataType><cardinality>Dynamic</cardinality><encoding>HLAvariableArray</encoding></arrayData>
    <arrayData><name>Knot</name><dataType>Knot</dataType><cardinality>1</cardinality><encoding>HLAfixedArray</encoding></arrayData>
  </arrayDataTypes>
  <fixedRecordDataTypes><fixedRecordData><name>Log</name><encoding>HLAfixedRecord</encoding>
    <field><name>Miles</name><dataType>HLAinteger32LE</dataType></field><field><name>Rig</name><dataType>Rig</dataType></field></fixedRecordData></fixedRecordDataTypes>
  <variantRecordDataTypes><variantRecordData><name>Sails</name><discriminant>Rig</discriminant><dataType>Rig</dataType>
    <alternative><enumerator>[Sloop .. Ketch]</enumerator><name>Reefs</name><dataType>HLAinteger16BE</dataType></alternative>
    <alternative><enumerator>Hulk</enumerator></alternative>
    <alternative><enumerator>HLAother</enumerator><name>Area</name><dataType>HLAfloat32BE</dataType></alternative>
    <encoding>HLAvariantRecord</encoding></variantRecordData></variantRecordDataTypes>
</dataTypes>
<notes><note><label>N1</label><semantics>Côte d’Azur</semantics></note></notes>
</objectModel>
