package harness;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.AbstractMap;
import java.util.List;
import java.util.stream.Collectors;

/** Calls a method of LeetCode's {@code class Solution}: LeetCode METHOD N OUT. */
public final class LeetCode {
    /** Stands in for JavaFX's class of this name, which LeetCode provides. */
    @SuppressWarnings("serial")
    public static class Pair<K, V> extends AbstractMap.SimpleImmutableEntry<K, V> {
        public Pair(K key, V value) {
            super(key, value);
        }
    }

    public static void main(String[] arguments) throws Throwable {
        // Neither the class nor its method has to be public.
        Class<?> solution = Class.forName("Solution");
        Constructor<?> constructor = solution.getDeclaredConstructor();
        Method method = solution.getDeclaredMethod(arguments[0], int.class);
        constructor.setAccessible(true);
        method.setAccessible(true);
        try {
            Object result = method.invoke(constructor.newInstance(), Integer.valueOf(arguments[1]));
            Files.write(Paths.get(arguments[2]), json(result).getBytes("UTF-8"));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        System.exit(0);
    }

    private static String json(Object value) {
        if (value instanceof List) {
            List<?> items = (List<?>) value;
            return items.stream().map(LeetCode::json).collect(Collectors.joining(",", "[", "]"));
        } else if (value instanceof String) {
            return '"' + ((String) value).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
        return String.valueOf(value);
    }
}
