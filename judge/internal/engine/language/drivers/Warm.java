import java.io.*;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.stream.*;

/** Loads the library classes that solutions commonly use, for a class-data archive. */
public class Warm {
    public static void main(String[] args) throws Exception {
        byte[] input = "1 2.5 word\nline\n".getBytes(StandardCharsets.UTF_8);
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(new ByteArrayOutputStream())));
        Scanner scanner = new Scanner(new ByteArrayInputStream(input)).useLocale(Locale.ROOT);
        out.printf("%d %.3f %s%n", scanner.nextInt(), scanner.nextDouble(), scanner.next());
        BufferedReader reader = new BufferedReader(new InputStreamReader(new DataInputStream(new ByteArrayInputStream(input))));
        StringTokenizer tokens = new StringTokenizer(reader.readLine());
        long whole = Long.parseLong(tokens.nextToken());
        double real = Double.parseDouble(tokens.nextToken());
        out.println(whole + " " + real + tokens.nextToken() + args.length);
        out.println(new StreamTokenizer(reader).nextToken());

        List<Integer> list = new ArrayList<>(Arrays.asList(3, 1, 2));
        list.sort(Comparator.comparingInt((Integer x) -> -x).thenComparing(Comparator.reverseOrder()));
        Collections.shuffle(list, new Random(1));
        Map<Integer, Integer> map = new TreeMap<>();
        list.forEach(x -> map.merge(x, 1, Integer::sum));
        out.println(Arrays.asList(
            new HashMap<>(map), new LinkedHashMap<>(map), new HashSet<>(list), new TreeSet<>(list), new PriorityQueue<>(list),
            new ArrayDeque<>(list), new LinkedList<>(list), new Stack<Integer>(), new BitSet(), map));
        int[] numbers = Arrays.stream("3 1 2".split("\\s+")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        out.println(IntStream.of(numbers).boxed().map(String::valueOf).collect(Collectors.joining(" ")));
        out.println(new BigDecimal(BigInteger.TEN.pow(30)).add(BigDecimal.ONE));

        Thread thread = new Thread(out::flush);
        thread.start();
        thread.join();
        System.out.println(new StringBuilder().append(whole));
        System.exit(0);
    }
}
