package fathom.tla.value;

/** One of the infinite sets that have a name. */
public final class InfiniteSet extends SymbolicSet {
  public static final InfiniteSet NAT = new InfiniteSet("Nat");
  public static final InfiniteSet INT = new InfiniteSet("Int");
  public static final InfiniteSet STRING = new InfiniteSet("STRING");
  public static final InfiniteSet ANY = new InfiniteSet("ANY");

  final String name;

  private InfiniteSet(String name) {
    this.name = name;
  }

  @Override
  public boolean contains(Value value) {
    if (value instanceof IntValue integer && this != STRING) {
      return this != NAT || integer.number >= 0;
    }
    return this == ANY
        || (this == STRING && value instanceof StringValue)
        || containsOtherKind(value);
  }

  @Override
  public boolean isEnumerable() {
    return false;
  }
}
