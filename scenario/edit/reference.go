package edit

import (
	"slices"
	"strings"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// reference is a text in a document that stands for something else.
type reference struct {
	path tree.Path
	text string
	kind referent
	// For a unit's name, what it is seen from: a unit, or else the text that names a unit or a side.
	from      tree.Path
	fromNamed string
}

type referent uint8

const (
	placeName referent = iota // or coordinates
	unitName
	sideName
	groupName // a side, or else a unit
	triggerName
	fileName
)

// search gathers references. Without a picture, it misses those in doctrines' parameters.
type search struct {
	picture *Picture
	found   []reference
	scope   reference
}

func references(root *tree.Node, picture *Picture) []reference {
	s := search{picture: picture}
	s.keys("", root, fileName, "catalog")
	ground := root.At(Terrain)
	s.keys(Terrain, ground, fileName, "elevation", "features")
	s.keys(Terrain, ground, placeName, "area")
	s.keys(Terrain.Key("generate"), ground.Get("generate"), placeName, "center")
	for _, list := range []tree.Path{Graphics, Obstacles, Features} {
		root.At(list).Each(list, func(path tree.Path, n *tree.Node) {
			s.keys(path, n, placeName, "point", "line", "area")
			s.keys(path, n, sideName, "known_to")
			s.keys(path, n, fileName, "file")
		})
	}
	root.At(Sides).Each(Sides, s.unit)
	root.At(Triggers).Each(Triggers, s.trigger)
	root.At(Objectives).Each(Objectives, func(path tree.Path, n *tree.Node) {
		s.scope = reference{fromNamed: n.Get("side").String()}
		s.keys(path, n, sideName, "side")
		s.condition(path.Key("achieve"), n.Get("achieve"))
		s.condition(path.Key("prevent"), n.Get("prevent"))
	})
	return s.found
}

// each visits a list's items, or a lone value.
func each(path tree.Path, n *tree.Node, visit func(tree.Path, *tree.Node)) {
	if n != nil && !n.IsList() {
		visit(path, n)
		return
	}
	for i, item := range n.Items() {
		visit(path.Index(i), item)
	}
}

func (s *search) texts(path tree.Path, n *tree.Node, kind referent) {
	each(path, n, func(path tree.Path, n *tree.Node) {
		if n.IsList() {
			s.texts(path, n, kind)
		} else if r := s.scope; n.String() != "" {
			r.path, r.text, r.kind = path, n.String(), kind
			s.found = append(s.found, r)
		}
	})
}

func (s *search) keys(path tree.Path, n *tree.Node, kind referent, keys ...string) {
	for _, key := range keys {
		if value := n.Get(key); value != nil {
			s.texts(path.Key(key), value, kind)
		}
	}
}

func (s *search) unit(path tree.Path, n *tree.Node) {
	s.scope = reference{from: path}
	s.keys(path, n, placeName, "at")
	s.keys(path, n, unitName, "mounted_in")
	s.orders(path, n)
	if units := n.Get("units"); units != nil {
		units.Each(path.Key("units"), s.unit)
	}
}

// IsScript reports whether a doctrine's name is that of a file.
func IsScript(doctrine string) bool { return strings.HasSuffix(strings.ToLower(doctrine), ".lua") }

func (s *search) orders(path tree.Path, n *tree.Node) {
	if name := n.Get("doctrine").String(); name != "" {
		if IsScript(name) {
			s.keys(path, n, fileName, "doctrine")
		}
		if s.picture != nil {
			s.arguments(path.Key("params"), n.Get("params"), s.picture.paramsOf(name, n.Get("params")))
		}
	}
	if plan := n.Get("plan"); plan != nil {
		each(path.Key("plan"), plan, s.step)
	}
}

// paramsOf returns a doctrine's parameters. Those of a script that does not load are taken for places, as most are.
func (p *Picture) paramsOf(name string, given *tree.Node) (params []behavior.Param) {
	if doctrine := p.Doctrine(name); doctrine != nil {
		return doctrine.Params
	}
	for _, key := range given.Keys() {
		params = append(params, behavior.Param{Name: key, Type: behavior.PlaceType})
	}
	return params
}

// ActionOf returns the task or setting that a step of a plan has, or nil.
func ActionOf(step *tree.Node) *behavior.Action {
	actions := behavior.Actions()
	i := slices.IndexFunc(actions, func(a behavior.Action) bool {
		return step.Has(a.Name) || step.String() != "" && problem.Fold(step.String()) == problem.Fold(a.Name)
	})
	if i < 0 {
		return nil
	}
	return &actions[i]
}

func (s *search) step(path tree.Path, n *tree.Node) {
	s.orders(path, n)
	if action := ActionOf(n); action != nil {
		s.arguments(path.Key(action.Name), n.Get(action.Name), action.Params)
	}
	for _, key := range []string{"if", "until"} {
		s.arguments(path.Key(key), n.Get(key), behavior.Conditions())
	}
}

func (s *search) arguments(path tree.Path, n *tree.Node, params []behavior.Param) {
	for i, param := range params {
		takes, kind := param.Type, placeName
		if takes == behavior.ListType {
			takes = param.Of
		}
		if takes == behavior.UnitType {
			kind = unitName
		} else if takes < behavior.PointType || takes > behavior.TargetType {
			continue
		}
		if i == 0 && !n.IsMap() {
			s.texts(path, n, kind)
		}
		s.keys(path, n, kind, param.Name)
	}
}

func (s *search) trigger(path tree.Path, n *tree.Node) {
	s.scope = reference{}
	s.condition(path.Key("when"), n.Get("when"))
	each(path.Key("then"), n.Get("then"), func(path tree.Path, n *tree.Node) {
		s.scope = reference{}
		s.keys(path, n, groupName, "reinforce")
		s.keys(path.Key("signal"), n.Get("signal"), groupName, "to")
		s.keys(path.Key("end"), n.Get("end"), sideName, "winner")
		order := n.Get("order")
		s.keys(path.Key("order"), order, unitName, "unit")
		s.scope.fromNamed = order.Get("unit").String()
		s.orders(path.Key("order"), order)
	})
}

func (s *search) condition(path tree.Path, n *tree.Node) {
	s.keys(path, n, groupName, "unit")
	s.keys(path, n, placeName, "crosses", "enters", "holds")
	s.keys(path, n, triggerName, "after")
	each(path.Key("all"), n.Get("all"), s.condition)
	each(path.Key("any"), n.Get("any"), s.condition)
}
