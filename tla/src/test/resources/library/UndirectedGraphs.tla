---- MODULE UndirectedGraphs ----
\* Definitions written for the tests, which the natives of this module are compared with.
LOCAL INSTANCE Sequences
SimplePath(g) ==
  LET RECURSIVE Grown(_, _)
      Grown(path, free) ==
        {path} \cup UNION {Grown(Append(path, n), free \ {n}) :
                             n \in {m \in free : {path[Len(path)], m} \in g.edge}}
  IN UNION {Grown(<<n>>, g.node \ {n}) : n \in g.node}
LOCAL Reached(from, g) == {path[Len(path)] : path \in {p \in SimplePath(g) : Head(p) = from}}
AreConnectedIn(from, to, g) == to \in Reached(from, g)
ConnectedComponents(g) == {Reached(n, g) : n \in g.node}
====
