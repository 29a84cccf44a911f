package bind

import (
	"os"
	"slices"
	"strings"
	"testing"

	_ "github.com/pganalyze/pg_query_go/v6" // registers the node types
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// A field that the binder does not know of could hold a clause that it would silently drop.
func TestParserHasNoUnknownFields(t *testing.T) {
	text, err := os.ReadFile("testdata/fields.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName("pg_query." + words[0]))
		if err != nil {
			t.Fatal(err)
		}
		if members := membersOf(found); !slices.Equal(members, words[1:]) {
			t.Errorf("the binder must learn of a change:\n%s %s", words[0], strings.Join(members, " "))
		}
	}
}

func membersOf(descriptor protoreflect.Descriptor) (members []string) {
	switch descriptor := descriptor.(type) {
	case protoreflect.MessageDescriptor:
		for i := range descriptor.Fields().Len() {
			members = append(members, string(descriptor.Fields().Get(i).Name()))
		}
	case protoreflect.EnumDescriptor:
		for i := 1; i < descriptor.Values().Len(); i++ { // the first stands for none
			members = append(members, string(descriptor.Values().Get(i).Name()))
		}
	}
	return members
}
