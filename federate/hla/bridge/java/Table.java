import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Reads the files that give each service its number in the protocol. */
final class Table {
    private Table() {}

    static Map<String, Integer> read(String name) throws IOException {
        Map<String, Integer> numbers = new HashMap<>();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(Table.class.getResourceAsStream(name), StandardCharsets.UTF_8))) {
            in.lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .map(line -> line.split(" ", 2))
                    .forEach(row -> numbers.put(row[1], Integer.valueOf(row[0])));
        }
        return numbers;
    }
}
