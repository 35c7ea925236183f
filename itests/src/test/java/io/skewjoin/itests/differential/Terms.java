package io.skewjoin.itests.differential;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Random expressions over the joined tables. In a template, {@code #i} is that column of any table,
 * {@code #number} any column of that family, and {@code #condition} a condition.
 */
final class Terms {
  private static final Pattern SLOT = Pattern.compile("#(\\w+)");
  private static final List<String> CONDITIONS =
      templates(
          "#number = #number; #number < #number; #bi <> #i; #ti >= #x; #text = #text; #s <= #n",
          "#time < #time; #dt >= #dt; #d = #d; #f > 0.1; #dc > #dw; #b AND #b; NOT #b OR #x > 1",
          "#number IS NULL OR #x > 2; nvl(#dc, 0) < 1.5; #number IN (1, 7); #c IN ('x', 'abcd')",
          "#number BETWEEN 0 AND #x; #text LIKE 'x%'; #i * 1073741824 > #x; #text <=> #text");
  private static final List<String> VALUES =
      templates(
          "#number + #number; #number - #number; #number * #number; #number / #number; -#number",
          "#ti * 100Y; #i * 1073741824; #bi * #bi; #i % #x; #i + #ti; #d * #d; #i * #dc; #dc - #dc",
          "#dc * #dw; #dc * 99999999.99 + #dc; CAST(#bi AS decimal(5, 2)); #i + CAST(#x AS bigint)",
          "CAST(#number AS int); CAST(#number AS string); CAST(#number AS decimal(4, 1))",
          "CAST(#text AS char(2)); CAST(#time AS string); CAST(#time AS date); round(#number, 1)",
          "nvl(#dc, 0); nvl(#f, 0.5); coalesce(#ti, #bi, 3); coalesce(#text, #text); abs(#number)",
          "if(#condition, #i, #x); if(#condition, 1, 0); if(#condition, #text, 'none'); #condition",
          "CASE WHEN #condition THEN #ti WHEN #condition THEN #bi ELSE 0 END",
          "CASE WHEN #condition THEN #x END; CASE #x WHEN 1 THEN #dc WHEN 2 THEN #dw END",
          "concat(#text, #text); length(#text); substr(#text, 2, 3); upper(#text); hex(#bin)",
          "year(#time); datediff(#time, #time); date_add(#dt, #x); #xs[1]; size(#xs)",
          "array(#i, #x); named_struct('a', #s, 'b', #dc); split(#s, 'b')",
          "#dc * 0.90; 1.50 - #dc; #dc * 10; CAST(#i AS decimal(3, 2)) + #dc",
          "(#dc - #dc) * #dw; #dc * (1 - #dc) * #dc; #dc * 0.075 + #dc; (#i + #x) * #bi - #si",
          "CAST(#ts AS timestamp with local time zone); #ts - #ts; NULL",
          "array(named_struct('a', #i, 'b', #s)).b; map(#x, #text)[1]");

  /** None depends on the order of the rows, as Hive's max of -0.0 or, vectorized, of NaN does. */
  private static final List<String> AGGREGATES =
      templates(
          "count(#number); sum(#i * #x); sum(#dc * #ti); avg(#dc); avg(#ti); max(#text); min(#time)",
          "max(#dc / 2D); min(#ti / 2); max(#dw); max(#b); sum(nvl(#dc, 0)); sum(#i * 1073741824)",
          "sum(#dc * (1 - #dc)); min(#dc); max(#ts); max(CASE WHEN #condition THEN 'x' END); avg(#i)",
          "sum(if(#condition, 1, 0)); size(collect_set(#s)); count(DISTINCT #text)");

  private static final List<String> KEYS =
      templates("#i; #i; #ti; #bi; #dc; #dw; #text; #time; #b; abs(#d); nvl(#dc, 0); #i + #x");

  private final RandomSource random;
  private final List<String> aliases;

  Terms(RandomSource random, List<String> aliases) {
    this.random = random;
    this.aliases = aliases;
  }

  String condition() {
    return "(" + fill(CONDITIONS) + ")";
  }

  String value() {
    return fill(VALUES);
  }

  /** Something to group or partition by. */
  String key() {
    return fill(KEYS);
  }

  /** A vectorized window gives each NaN a partition, so a filter on its rank varies by task. */
  String keyWithoutNaN() {
    return key().replaceAll("abs\\((.*)\\)", "$1 > 0");
  }

  String grouping(String select, String from) {
    String keys = key() + (random.percent(30) ? ", " + key() : "");
    return select
        + keys
        + ", "
        + fill(AGGREGATES)
        + ", "
        + fill(AGGREGATES)
        + from
        + " GROUP BY "
        + keys;
  }

  private String fill(List<String> templates) {
    StringBuffer text = new StringBuffer();
    Matcher slot = SLOT.matcher(random.among(templates));
    while (slot.find()) {
      String name = slot.group(1);
      slot.appendReplacement(text, name.equals("condition") ? condition() : column(name));
    }
    return slot.appendTail(text).toString();
  }

  private String column(String name) {
    List<KeyColumn> family = KeyColumn.ofFamily(name);
    return random.among(aliases)
        + "."
        + (family.isEmpty() ? name : random.among(family).name().toLowerCase(Locale.ROOT));
  }

  private static List<String> templates(String... lines) {
    return Arrays.asList(String.join("; ", lines).split("; "));
  }
}
