-------------------------------- MODULE Graphs ---------------------------------
\* Directed graphs: records with a set `node`, and a set `edge` of pairs of nodes.
EXTENDS Naturals, Sequences, FiniteSets, SequencesExt, Relation

EmptyGraph == [node |-> {}, edge |-> {}]
Graphs(N) == [node : {N}, edge : SUBSET (N \X N)]
GraphUnion(G, H) == [node |-> G.node \cup H.node, edge |-> G.edge \cup H.edge]
Transpose(G) == [node |-> G.node, edge |-> {<<e[2], e[1]>> : e \in G.edge}]

IsDirectedGraph(G) == [node |-> G.node, edge |-> G.edge] = G /\ G.edge \subseteq G.node \X G.node
IsUndirectedGraph(G) == IsDirectedGraph(G) /\ Transpose(G) = G
DirectedSubgraph(G) ==
  UNION {[node : {N}, edge : SUBSET {e \in N \X N : e \in G.edge}] : N \in SUBSET G.node}
UndirectedSubgraph(G) == {H \in DirectedSubgraph(G) : Transpose(H) = H}

\* Every edge joins U and V, which share out the nodes.
IsBipartiteWithPartitions(G, U, V) ==
  /\ U \cap V = {}
  /\ \A n \in G.node : n \in U \/ n \in V
  /\ \A e \in G.edge : <<e[1], e[2]>> \in (U \X V) \/ <<e[1], e[2]>> \in (V \X U)

---- \* Neighbours

Successors(G, m) == {n \in G.node : <<m, n>> \in G.edge}
Predecessors(G, n) == {m \in G.node : <<m, n>> \in G.edge}
AllSuccessors(G, S) == {n \in G.node : \E m \in S : <<m, n>> \in G.edge}
AllPredecessors(G, S) == {m \in G.node : \E n \in S : <<m, n>> \in G.edge}
OutDegree(G, n) == Cardinality(Successors(G, n))
InDegree(G, n) == Cardinality(Predecessors(G, n))
Roots(G) == G.node \ AllSuccessors(G, G.node)
Leaves(G) == G.node \ AllPredecessors(G, G.node)

---- \* Paths

\* This set can be asked for a member, but not listed.
Path(G) ==
  {p \in Seq(G.node) : Len(p) >= 1 /\ \A i \in 2..Len(p) : <<p[i - 1], p[i]>> \in G.edge}
SimplePath(G) ==
  LET RECURSIVE Grown_(_, _)
      Grown_(p, N) ==
        {p} \cup UNION {Grown_(Append(p, n), N \ {n}) : n \in {m \in N : <<p[Len(p)], m>> \in G.edge}}
  IN UNION {Grown_(<<n>>, G.node \ {n}) : n \in G.node}

LOCAL Reached_(m, G) == {f[Len(f)] : f \in {p \in SimplePath(G) : p[1] = m}}
AreConnectedIn(m, n, G) == n \in Reached_(m, G)
IsStronglyConnected(G) == \A n \in G.node : Reached_(n, G) = G.node

\* For each pair of nodes, whether at least one edge leads from the first to the second.
LOCAL Closure_(G) == TransitiveClosure([m, n \in G.node |-> <<m, n>> \in G.edge], G.node)
ConnectionsIn(G) == LET C == Closure_(G) IN [m, n \in G.node |-> m = n \/ C[m, n]]
Descendants(G, m) == LET C == Closure_(G) IN {n \in G.node : C[m, n]}
Ancestors(G, n) == LET C == Closure_(G) IN {m \in G.node : C[m, n]}
HasCycle(G) == LET C == Closure_(G) IN \E n \in G.node : C[n, n]
IsDag(G) == IsDirectedGraph(G) /\ ~HasCycle(G)

\* The edges point towards the root.
IsTreeWithRoot(G, r) ==
  /\ IsDirectedGraph(G)
  /\ r \in G.node
  /\ Successors(G, r) = {}
  /\ \A n \in G.node \ {r} : OutDegree(G, n) = 1 /\ AreConnectedIn(n, r, G)
================================================================================
