package fom

import "fmt"

// Origin is where something was defined.
type Origin struct {
	File string
	Line int
}

// String returns FILE:LINE.
func (o Origin) String() string { return fmt.Sprintf("%s:%d", o.File, o.Line) }

// Entry is what every row of every table has.
type Entry struct {
	Name      string `json:"name"`
	Semantics string `json:"semantics,omitempty"`
	Origin    Origin `json:"-"`
}

func (e Entry) entry() Entry { return e }

// The standard transportations and orders.
const (
	Reliable   = "HLAreliable"
	BestEffort = "HLAbestEffort"

	Receive   = "Receive"
	TimeStamp = "TimeStamp"
)

// Delivery says how an attribute or an interaction travels.
type Delivery struct {
	Transportation string   `json:"transportation,omitempty"`
	Order          string   `json:"order,omitempty"`
	Dimensions     []string `json:"dimensions,omitempty"`
}

// Class is an object class or an interaction class.
type Class struct {
	Entry           // its name is without those of its ancestors
	FullName string `json:"full_name"` // from the root, with dots
	Index    int    `json:"-"`         // its place in the model's list
	Parent   *Class `json:"-"`         // nil for the root
	Sharing  string `json:"sharing,omitempty"`
	// Delivery is an interaction class's. An object class has only dimensions, and those only from the 2025 edition.
	Delivery
	Members  []*Member `json:"members,omitempty"`  // its own attributes or parameters, without those that it inherits
	Directed []string  `json:"directed,omitempty"` // the interactions that may be directed at its objects
}

// Member is an attribute or a parameter. A parameter has only a name, semantics and a data type.
type Member struct {
	Entry
	Index    int    `json:"-"` // its place in the model's list
	Class    *Class `json:"-"` // that defines it
	DataType string `json:"data_type"`
	Delivery
	UpdateType      string `json:"update_type,omitempty"`
	UpdateCondition string `json:"update_condition,omitempty"`
	Ownership       string `json:"ownership,omitempty"`
	Sharing         string `json:"sharing,omitempty"`
	Required        bool   `json:"required,omitempty"`
}

// Member returns an attribute or parameter that the class has or inherits, or nil.
func (c *Class) Member(name string) *Member {
	for ; c != nil; c = c.Parent {
		for _, m := range c.Members {
			if m.Name == name {
				return m
			}
		}
	}
	return nil
}

// AllMembers returns the attributes or parameters that the class inherits, and then its own.
func (c *Class) AllMembers() []*Member {
	if c == nil {
		return nil
	}
	return append(c.Parent.AllMembers(), c.Members...)
}

// Is reports whether the class is another, or descends from it.
func (c *Class) Is(ancestor *Class) bool {
	for c != nil && c != ancestor {
		c = c.Parent
	}
	return c != nil
}

// Dimension is an axis along which regions lie.
type Dimension struct {
	Entry
	DataTypes     []string `json:"data_types,omitempty"`
	UpperBound    uint64   `json:"upper_bound,omitempty"` // 0 if the RTI decides
	Normalization string   `json:"normalization,omitempty"`
	Default       string   `json:"default,omitempty"` // the range of a region that does not mention it
}

// Transportation is a way for messages to travel.
type Transportation struct {
	Entry
	Reliable bool `json:"reliable"`
}

// Setting is a row that gives one value for a name.
type Setting struct {
	Entry
	Value string `json:"value"`
}

// Tables are the tables that a module and a model have in the same form.
type Tables struct {
	Dimensions      []Dimension      `json:"dimensions,omitempty"`
	Transportations []Transportation `json:"transportations,omitempty"`
	DataTypes       []*DataType      `json:"data_types,omitempty"`

	Time             []Setting `json:"time,omitempty"`             // the data types of logicalTime and logicalTimeInterval
	Tags             []Setting `json:"tags,omitempty"`             // the data type of each kind of user-supplied tag
	Synchronizations []Setting `json:"synchronizations,omitempty"` // the data type of each point's tag
	Switches         []Setting `json:"switches,omitempty"`         // "true", "false" or a resign action
	UpdateRates      []Setting `json:"update_rates,omitempty"`     // in hertz
	Services         []Setting `json:"services,omitempty"`         // "true" for each service that is used
	Notes            []Setting `json:"notes,omitempty"`            // their text is their semantics
}

// Kind is the table that a data type is in.
type Kind string

// The kinds of data type.
const (
	Basic         Kind = "basic"
	Simple        Kind = "simple"
	Reference     Kind = "reference"
	Enumerated    Kind = "enumerated"
	Array         Kind = "array"
	FixedRecord   Kind = "fixed record"
	VariantRecord Kind = "variant record"
)

// DataType says how a value is encoded. Each kind uses only some of the fields.
type DataType struct {
	Entry
	Kind Kind `json:"kind"`
	// Of is what it is made of: a representation, the type of an array's elements, or that of a variant record's discriminant.
	Of       string `json:"of,omitempty"`
	Encoding string `json:"encoding,omitempty"` // of an array or a record

	Bits         int  `json:"bits,omitempty"`
	LittleEndian bool `json:"little_endian,omitempty"`

	Units        string       `json:"units,omitempty"`
	Refers       string       `json:"refers,omitempty"` // CLASS.ATTRIBUTE
	Enumerators  []Enumerator `json:"enumerators,omitempty"`
	Cardinality  string       `json:"cardinality,omitempty"`
	Discriminant string       `json:"discriminant,omitempty"`
	Fields       []Field      `json:"fields,omitempty"` // or a variant record's alternatives
}

// Enumerator names one or more values.
type Enumerator struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Field is a part of a fixed record, or an alternative of a variant record.
type Field struct {
	Name     string `json:"name"`
	DataType string `json:"data_type"`
	When     string `json:"when,omitempty"` // the enumerators that choose an alternative
}
