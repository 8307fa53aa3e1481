--------------------------- MODULE UndirectedGraphs ----------------------------
\* Undirected graphs: records with a set `node`, and a set `edge` of sets of one or two nodes.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE SequencesExt
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Folds
LOCAL INSTANCE Functions

LOCAL Edges_(S) == {{m, n} : m, n \in S}

UndirectedGraphs(S) == [node : {S}, edge : SUBSET Edges_(S)]
IsUndirectedGraph(G) == [node |-> G.node, edge |-> G.edge] = G /\ G.edge \subseteq Edges_(G.node)
IsLoopFreeUndirectedGraph(G) == IsUndirectedGraph(G) /\ \A n \in G.node : {n} \notin G.edge
UndirectedSubgraph(G) ==
  UNION {[node : {S}, edge : SUBSET (G.edge \cap Edges_(S))] : S \in SUBSET G.node}

\* This set can be asked for a member, but not listed.
Path(G) ==
  {p \in Seq(G.node) : Len(p) >= 1 /\ \A i \in DOMAIN p \ {1} : {p[i - 1], p[i]} \in G.edge}
SimplePath(G) ==
  LET RECURSIVE Grown_(_, _)
      Grown_(p, S) ==
        {p} \cup UNION {Grown_(Append(p, n), S \ {n}) : n \in {m \in S : {p[Len(p)], m} \in G.edge}}
  IN UNION {Grown_(<<n>>, G.node \ {n}) : n \in G.node}

LOCAL Reached_(m, G) == {s[Len(s)] : s \in {p \in SimplePath(G) : p[1] = m}}
AreConnectedIn(m, n, G) == n \in Reached_(m, G)
ConnectedComponents(G) == {Reached_(n, G) : n \in G.node}
IsStronglyConnected(G) == {G.node} = ConnectedComponents(G)
================================================================================
