package fathom.tla.ir;

import java.util.Arrays;
import java.util.List;

/** An immutable set of names, in order. Most have a handful. */
public final class Vars {
  public static final Vars NONE = new Vars(new Var[0]);

  private final Var[] members;

  private Vars(Var[] members) {
    this.members = members;
  }

  static Vars of(Var var) {
    return new Vars(new Var[] {var});
  }

  public List<Var> list() {
    return Arrays.asList(members);
  }

  public boolean isEmpty() {
    return members.length == 0;
  }

  public boolean contains(Var var) {
    for (Var member : members) {
      if (member == var) {
        return true;
      }
    }
    return false;
  }

  Vars union(Vars other) {
    if (other == this || other.isEmpty() || isEmpty()) {
      return isEmpty() ? other : this;
    }
    Var[] all = new Var[members.length + other.members.length];
    int size = 0;
    for (int i = 0, j = 0; i < members.length || j < other.members.length; ) {
      int mine = i < members.length ? members[i].number : Integer.MAX_VALUE;
      int theirs = j < other.members.length ? other.members[j].number : Integer.MAX_VALUE;
      all[size++] = mine <= theirs ? members[i++] : other.members[j];
      j += theirs <= mine ? 1 : 0;
    }
    return size == members.length ? this : new Vars(Arrays.copyOf(all, size));
  }

  Vars intersection(Vars other) {
    Vars common = this;
    for (Var member : members) {
      common = other.contains(member) ? common : common.without(member);
    }
    return common;
  }

  Vars without(Var var) {
    if (!contains(var)) {
      return this;
    }
    Var[] rest = new Var[members.length - 1];
    int size = 0;
    for (Var member : members) {
      if (member != var) {
        rest[size++] = member;
      }
    }
    return new Vars(rest);
  }
}
