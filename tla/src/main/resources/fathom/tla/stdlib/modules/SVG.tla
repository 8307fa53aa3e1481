---------------------------------- MODULE SVG ----------------------------------
\* Pictures of states. An element is a record, and attrs maps the names of attributes to strings.
\* A body that is an unbounded CHOOSE is a placeholder for Java code.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE Integers
LOCAL INSTANCE TLC
LOCAL INSTANCE FiniteSets

SVGElem(name, attrs, children, text) ==
  [name |-> name, attrs |-> attrs, children |-> children, innerText |-> text]

\* The numbers become attributes, and win over those of the same name.
LOCAL Shape_(name, r, attrs, text) ==
  SVGElem(name, [k \in DOMAIN r |-> ToString(r[k])] @@ attrs, <<>>, text)

Line(x1, y1, x2, y2, attrs) ==
  Shape_("line", [x1 |-> x1, y1 |-> y1, x2 |-> x2, y2 |-> y2], attrs, "")
Circle(cx, cy, r, attrs) == Shape_("circle", [cx |-> cx, cy |-> cy, r |-> r], attrs, "")
Rect(x, y, w, h, attrs) == Shape_("rect", [x |-> x, y |-> y, width |-> w, height |-> h], attrs, "")
Text(x, y, text, attrs) == Shape_("text", [x |-> x, y |-> y], attrs, text)
Image(x, y, w, h, href, attrs) ==
  LET k == "xlink:href"
  IN Shape_("image", [x |-> x, y |-> y, width |-> w, height |-> h], (k :> href) @@ attrs, "")

Group(children, attrs) == SVGElem("g", attrs, children, "")
Svg(children, attrs) == SVGElem("svg", attrs, children, "")

\* A whole picture of one element, which shows the given rectangle.
SVGDoc(elem, x, y, w, h, attrs) ==
  LET Then_(text, n) == text \o " " \o ToString(n)
  IN Svg(<<elem>>,
         ("xmlns:xlink" :> "http://www.w3.org/1999/xlink")
           @@ ("xmlns" :> "http://www.w3.org/2000/svg")
           @@ ("viewBox" :> Then_(Then_(Then_(ToString(x), y), w), h))
           @@ attrs)

SVGElemToString(elem) == CHOOSE result_ : FALSE
NodeOfRingNetwork(cx, cy, r, n, m) == CHOOSE result_ : FALSE
NodesOfDirectedMultiGraph(nodes, edges, options) == CHOOSE result_ : FALSE
PointOnLine(from, to, segment) == CHOOSE result_ : FALSE

\* Writes the nth picture of a series to a file.
SVGSerialize(elem, name, n) ==
  LET IO == INSTANCE IOUtils
      f == name \o IO!zeroPadN(n, 3) \o ".svg"
      options == [format |-> "TXT", charset |-> "UTF-8",
                  openOptions |-> <<"WRITE", "CREATE", "TRUNCATE_EXISTING">>]
  IN IO!Serialize(SVGElemToString(elem), f, options)
================================================================================
