// This stands in for org.javatuples.Pair, which MultiPL-E's Java problems use.
final class Pair<A, B> implements Comparable<Pair<A, B>>, Iterable<Object> {
    private final A first;
    private final B second;

    public Pair(A first, B second) {
        this.first = first;
        this.second = second;
    }

    public static <A, B> Pair<A, B> with(A first, B second) { return new Pair<>(first, second); }
    public A getValue0() { return first; }
    public B getValue1() { return second; }
    public Object getValue(int index) { return toList().get(index); }
    public int getSize() { return 2; }
    public <X> Pair<X, B> setAt0(X value) { return new Pair<>(value, second); }
    public <X> Pair<A, X> setAt1(X value) { return new Pair<>(first, value); }
    public boolean contains(Object value) { return toList().contains(value); }
    public Object[] toArray() { return new Object[] {first, second}; }
    public java.util.List<Object> toList() { return java.util.Arrays.asList(toArray()); }

    @Override public java.util.Iterator<Object> iterator() { return toList().iterator(); }
    @Override public boolean equals(Object other) { return other instanceof Pair && toList().equals(((Pair<?, ?>) other).toList()); }
    @Override public int hashCode() { return 31 + toList().hashCode(); }
    @Override public String toString() { return toList().toString(); }

    @Override @SuppressWarnings("unchecked")
    public int compareTo(Pair<A, B> other) {
        int order = ((Comparable<A>) first).compareTo(other.first);
        return order != 0 ? order : ((Comparable<B>) second).compareTo(other.second);
    }
}
