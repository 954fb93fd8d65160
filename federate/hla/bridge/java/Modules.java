import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** FOM modules as temporary files, since the 2010 interface takes only URLs. */
final class Modules {
    private final Deque<File> made = new ArrayDeque<>();

    URL[] write(List<Message> modules) throws IOException {
        URL[] urls = new URL[modules.size()];
        for (int i = 0; i < urls.length; i++) {
            Message module = modules.get(i).message(1);
            // A directory each keeps the names, which the RTI shows to others, even if two are the same.
            File directory = Files.createTempDirectory("opfor-fom").toFile();
            made.push(directory);
            File file = new File(directory, module.text(1).replaceAll(".*[/\\\\]", "").replaceAll("[^\\w.-]|^\\.*$", "_"));
            made.push(file);
            urls[i] = Files.write(file.toPath(), module.bytes(2)).toUri().toURL();
        }
        return urls;
    }

    void delete() {
        while (!made.isEmpty()) {
            made.pop().delete();
        }
    }
}
