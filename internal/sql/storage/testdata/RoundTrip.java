import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.util.LineReader;

/**
 * Sends rows through a SerDe and back. A line of input has, with spaces between them: the class,
 * whether the file has lines, the number of properties, their names and values, and the row.
 * Text is in Base64 after "=". A value is "null", a text, a count and that many values, or a tag and one.
 * The answer is "same", "unwritable", or what came back.
 */
public class RoundTrip {
  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration(false);
    conf.set("hive.local.time.zone", "UTC");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      System.out.println("answer " + answer(conf, Arrays.asList(line.split(" ")).iterator()).replace('\n', '?'));
    }
  }

  static String answer(Configuration conf, Iterator<String> words) throws Exception {
    Class<?> serDeClass = Class.forName(words.next());
    boolean hasLines = Boolean.parseBoolean(words.next());
    Properties properties = new Properties();
    for (int n = Integer.parseInt(words.next()); n > 0; n--) {
      properties.setProperty(text(words.next()), text(words.next()));
    }
    ObjectInspector inspector = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
        TypeInfoFactory.getStructTypeInfo(Arrays.asList(properties.getProperty("columns").split(",")),
            TypeInfoUtils.getTypeInfosFromTypeString(properties.getProperty("columns.types"))));
    Object row = value(words, inspector);
    AbstractSerDe serDe = (AbstractSerDe) serDeClass.getConstructor().newInstance();
    Writable stored;
    try {
      serDe.initialize(conf, properties, null);
      stored = serDe.serialize(row, inspector);
    } catch (Exception e) {
      return "unwritable";
    }
    try {
      if (hasLines) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(((Text) stored).copyBytes());
        file.write('\n');
        LineReader reader = new LineReader(new ByteArrayInputStream(file.toByteArray()));
        reader.readLine((Text) (stored = new Text()));
        if (reader.readLine(new Text()) > 0) {
          return "two rows";
        }
      }
      String read = show(serDe.deserialize(stored), serDe.getObjectInspector());
      return read.equals(show(row, inspector)) ? "same" : read;
    } catch (Exception e) {
      return e.toString();
    }
  }

  static byte[] bytes(String word) {
    return Base64.getDecoder().decode(word.substring(1));
  }

  static String text(String word) {
    return new String(bytes(word), StandardCharsets.UTF_8);
  }

  static Object value(Iterator<String> words, ObjectInspector type) {
    String word = words.next();
    if (word.equals("null")) {
      return null;
    }
    if (type instanceof BinaryObjectInspector) {
      return new BytesWritable(bytes(word));
    }
    if (type instanceof BooleanObjectInspector) {
      return new BooleanWritable(text(word).equals("true"));
    }
    if (type instanceof FloatObjectInspector) {
      return new FloatWritable(Float.parseFloat(text(word)));
    }
    if (type instanceof PrimitiveObjectInspector) {
      return ObjectInspectorConverters.getConverter(PrimitiveObjectInspectorFactory.javaStringObjectInspector, type)
          .convert(text(word));
    }
    if (type instanceof UnionObjectInspector) {
      byte tag = Byte.parseByte(word);
      return new StandardUnionObjectInspector.StandardUnion(tag,
          value(words, ((UnionObjectInspector) type).getObjectInspectors().get(tag)));
    }
    List<Object> items = new ArrayList<>();
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < Integer.parseInt(word); i++) {
      if (type instanceof ListObjectInspector) {
        items.add(value(words, ((ListObjectInspector) type).getListElementObjectInspector()));
      } else if (type instanceof StructObjectInspector) {
        items.add(value(words, ((StructObjectInspector) type).getAllStructFieldRefs().get(i).getFieldObjectInspector()));
      } else {
        MapObjectInspector map = (MapObjectInspector) type;
        entries.put(value(words, map.getMapKeyObjectInspector()), value(words, map.getMapValueObjectInspector()));
      }
    }
    return type instanceof MapObjectInspector ? entries : items;
  }

  static String show(Object value, ObjectInspector type) {
    if (value == null) {
      return "null";
    }
    if (type instanceof PrimitiveObjectInspector) {
      Object plain = ((PrimitiveObjectInspector) type).getPrimitiveJavaObject(value);
      String text = plain instanceof byte[] ? Arrays.toString((byte[]) plain) : String.valueOf(plain);
      return plain == null ? "null" : text.length() + ":" + text;
    }
    if (type instanceof UnionObjectInspector) {
      UnionObjectInspector union = (UnionObjectInspector) type;
      byte tag = union.getTag(value);
      return tag + "|" + show(union.getField(value), union.getObjectInspectors().get(tag));
    }
    List<String> items = new ArrayList<>();
    if (type instanceof ListObjectInspector) {
      ListObjectInspector list = (ListObjectInspector) type;
      list.getList(value).forEach(item -> items.add(show(item, list.getListElementObjectInspector())));
    } else if (type instanceof StructObjectInspector) {
      StructObjectInspector struct = (StructObjectInspector) type;
      for (StructField field : struct.getAllStructFieldRefs()) {
        items.add(show(struct.getStructFieldData(value, field), field.getFieldObjectInspector()));
      }
    } else {
      MapObjectInspector map = (MapObjectInspector) type;
      map.getMap(value).forEach((key, item) ->
          items.add(show(key, map.getMapKeyObjectInspector()) + "=" + show(item, map.getMapValueObjectInspector())));
    }
    return items.toString();
  }
}
