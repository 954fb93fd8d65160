<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification><name>Depot</name><type>FOM</type></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Truck</name>
        <sharing>PublishSubscribe</sharing>
        <attribute><name>Load</name><transportation>HLAreliable</transportation><order>TimeStamp</order></attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <transportation>HLAreliable</transportation>
      <order>Receive</order>
      <interactionClass>
        <name>Horn</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <parameter><name>Tune</name></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
