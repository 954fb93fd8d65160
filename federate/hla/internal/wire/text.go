package wire

import (
	"encoding/binary"
	"unicode/utf16"
)

// PasswordType is the type of credentials whose data is a password, as an HLAunicodeString.
const PasswordType = "HLAplainTextPassword"

// EncodeText encodes an HLAunicodeString.
func EncodeText(text string) []byte {
	units := utf16.Encode([]rune(text))
	b := binary.BigEndian.AppendUint32(nil, uint32(len(units)))
	for _, unit := range units {
		b = binary.BigEndian.AppendUint16(b, unit)
	}
	return b
}
