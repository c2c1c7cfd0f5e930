import java.io.*;
import java.nio.ByteBuffer;
import java.nio.charset.*;
import java.util.HexFormat;
import javax.xml.parsers.*;
import org.xml.sax.helpers.DefaultHandler;

/** Answers each line `LABEL HEX` with the text as UTF-8 in hex, or `-` if Java rejects the bytes. */
public class Probe {
    public static void main(String[] args) throws Exception {
        var hex = HexFormat.of();
        var parser = SAXParserFactory.newInstance().newSAXParser();
        var input = new BufferedReader(new InputStreamReader(System.in));
        var output = new PrintWriter(System.out);
        for (String line; (line = input.readLine()) != null; ) {
            var words = line.split(" ");
            var bytes = hex.parseHex(words[1]);
            var text = new StringBuilder();
            try {
                if (args[0].equals("xml")) {
                    parser.parse(new ByteArrayInputStream(bytes), new DefaultHandler() {
                        @Override
                        public void characters(char[] chars, int start, int length) {
                            text.append(chars, start, length);
                        }
                    });
                } else {
                    text.append(Charset.forName(words[0]).newDecoder().decode(ByteBuffer.wrap(bytes)));
                }
                output.println(hex.formatHex(text.toString().getBytes(StandardCharsets.UTF_8)));
            } catch (Exception rejected) {
                output.println("-");
            }
        }
        output.flush();
    }
}
