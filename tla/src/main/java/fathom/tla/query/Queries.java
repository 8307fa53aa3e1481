package fathom.tla.query;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.DeferredAssignment;
import fathom.tla.runtime.Detachment;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.Frame;
import fathom.tla.runtime.QueryCache;
import fathom.tla.state.FlatEntries;
import fathom.tla.state.IntList;
import fathom.tla.state.Query;
import fathom.tla.state.StateView;
import fathom.tla.value.Entries;
import fathom.tla.value.Hashes;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thread's {@link QueryCache}. It makes a {@link Query} of each closure that it is given, the
 * same one for equal closures, so that all the runs and trees that need a result share it.
 *
 * <p>Within an epoch, a run that has read the same must be declined the same. So a query is never
 * dropped, and once the budget is spent no more are made, until the epoch ends.
 */
public final class Queries implements QueryCache {
  private static final int QUERY_BYTES = 640;

  private record OverKeys(Detachment.Key body, FlatEntries keys, @Nullable Fold fold) {}

  private record WithChanges(OperatorQuery operator, long high, long low) {}

  private final EvalContext context;
  private final StateView view;
  private final AssignmentQueries assignments;
  private final Detachment detachment;
  private final ResultTrees results;
  private final long budgetBytes;
  private final Map<Detachment.Key, OperatorQuery> operators = new HashMap<>();
  private final Map<WithChanges, Query> afterChanges = new HashMap<>();
  private final Map<OverKeys, ElementQuery> quantifiers = new HashMap<>();
  private final Map<ElementQuery, Selection> selections = new HashMap<>();
  private @Nullable SiteUse[] sites = new SiteUse[0];
  private long epoch;
  private long bytes;

  private Queries(EvalContext context, long budgetBytes) {
    this.context = context;
    view = context.view();
    this.budgetBytes = budgetBytes;
    detachment = new Detachment(context);
    results = new ResultTrees(view, detachment, this::isOverBudget, false);
    assignments = new AssignmentQueries(context, detachment, this::site);
  }

  /** Gives a context a cache and returns it, unless the budget is 0. */
  public static @Nullable Queries install(EvalContext context, long budgetBytes) {
    if (budgetBytes == 0) {
      return null;
    }
    var queries = new Queries(context, budgetBytes);
    queries.serve(context);
    return queries;
  }

  public AssignmentQueries assignments() {
    return assignments;
  }

  @Override
  public boolean defer(int variable, Closure assignment) {
    site(assignment);
    if (isOverBudget()) {
      view.reads.endEpoch();
      return false;
    }
    return !assignments.isRefused(assignment)
        && DeferredAssignment.defer(context, detachment, variable, assignment);
  }

  @Override
  public @Nullable Value call(Closure operator, int[] primedReads, int[] reads) {
    SiteUse site = site(operator);
    if (site.isOff() || !view.reads.factors()) {
      return null;
    }
    IntList changes = new IntList(0);
    Frame frame = detachment.frame(primedReads, reads, changes);
    Detachment.Key key = frame == null ? null : detachment.keyOf(operator, frame);
    if (frame == null || key == null) {
      return null;
    }
    OperatorQuery known = operators.get(key);
    if (known == null) {
      if (!hasRoom()) {
        return null;
      }
      known = new OperatorQuery(results, computation(operator, frame, site));
      operators.put(key, known);
    }
    Query query =
        detachment.isBuilding() && detachment.readsSecond(frame) ? after(known, changes) : known;
    int answer = query == null ? ResultTrees.FAILED : view.reads.ask(query);
    return answer == ResultTrees.FAILED ? null : results.value(answer);
  }

  private @Nullable Query after(OperatorQuery operator, IntList changes) {
    int[] ids = Arrays.copyOf(changes.items, changes.size);
    if (!view.reads.isRecording()) {
      return new OperatorQuery.AfterChanges(operator, view.vectors, ids);
    }
    long high = 0;
    long low = 0;
    for (int id : ids) {
      high += Hashes.highTerm(1, id);
      low += Hashes.lowTerm(1, id);
    }
    WithChanges key = new WithChanges(operator, high, low);
    Query known = afterChanges.get(key);
    if (known == null && hasRoom()) {
      known = new OperatorQuery.AfterChanges(operator, view.vectors, ids);
      afterChanges.put(key, known);
    }
    return known;
  }

  @Override
  public int fold(Fold fold, SetValue set, Closure body) {
    ElementQuery query =
        Entries.of(set) instanceof FlatEntries keys ? overKeys(keys, body, fold) : null;
    int answer = query == null ? ResultTrees.FAILED : view.reads.ask(query);
    return answer == ResultTrees.FAILED ? DECLINED : answer - ResultTrees.ZERO;
  }

  @Override
  public @Nullable SetValue select(SetValue set, Closure test) {
    if (!(Entries.of(set) instanceof FlatEntries keys)) {
      return null;
    }
    ElementQuery query = overKeys(keys, test, null);
    if (query == null || view.reads.ask(query) == ResultTrees.FAILED) {
      return null;
    }
    Selection selection = selections.get(query);
    if (selection == null) {
      selection = new Selection(query, keys, view, query.readsSecond);
      selections.put(query, selection);
      bytes += QUERY_BYTES;
    }
    return selection.domain();
  }

  private @Nullable ElementQuery overKeys(FlatEntries keys, Closure body, @Nullable Fold fold) {
    SiteUse site = site(body);
    Frame frame = site.isOff() ? null : detachment.frame();
    Detachment.Key closure = frame == null ? null : detachment.keyOf(body, frame);
    if (frame == null || closure == null) {
      return null;
    }
    OverKeys key = new OverKeys(closure, keys, fold);
    ElementQuery known = quantifiers.get(key);
    if (known == null && hasRoom()) {
      ResultTrees.Computation computation = computation(body, frame, site);
      boolean readsSecond = detachment.readsSecond(frame) || keys.contents.isSecond;
      known =
          new ElementQuery(
              results, computation, keys.contents, fold, readsSecond, more -> bytes += more);
      quantifiers.put(key, known);
    }
    return known;
  }

  private ResultTrees.Computation computation(Closure closure, Frame frame, SiteUse site) {
    bytes += detachment.keyBytes();
    return new ResultTrees.Computation(detachment.copy(closure), frame, site);
  }

  private SiteUse site(Closure closure) {
    if (epoch != view.reads.epoch()) {
      clear();
    }
    int number = Detachment.siteOf(closure);
    if (number >= sites.length) {
      sites = Arrays.copyOf(sites, 2 * number + 1);
    }
    if (sites[number] == null) {
      sites[number] = new SiteUse(view.reads);
    }
    return sites[number];
  }

  /** Counts a new query if the budget allows one. */
  private boolean hasRoom() {
    if (isOverBudget()) {
      view.reads.endEpoch();
      return false;
    }
    bytes += QUERY_BYTES;
    return true;
  }

  private boolean isOverBudget() {
    return bytes + results.bytes() + assignments.keyBytes() > budgetBytes;
  }

  private void clear() {
    epoch = view.reads.epoch();
    List.of(operators, afterChanges, quantifiers, selections).forEach(Map::clear);
    results.clear();
    assignments.clear();
    detachment.clear();
    bytes = 0;
  }
}
