#include "core/formats/documents/text/document_text.h"
#include "tests/support/fuzzer.h"
#include "tests/support/office_file.h"

#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QTextDocument>

using namespace pantomo;

class DocumentTextTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;
    Path file_ = scratch_ / "document";

    QString readText() const { return toQt(readDocumentText(file_)).trimmed(); }
    QString getError() const {
        return test::errorOf([this] { readText(); });
    }

    void writeWordFile(const std::string& body, const std::string& chunk = "<p>C&aacute;rie 36</p>") const {
        test::writeArchive(
            file_,
            {{"_rels/.rels", "<R>" + test::makeRelationship("a", "officeDocument", "word/document2.xml") + "</R>"},
             {"word/_rels/document2.xml.rels", "<R>" + test::makeRelationship("chunk", "aFChunk", "chunk") +
                                                   test::makeRelationship("s", "styles", "styles.xml") + "</R>"},
             {"word/chunk", chunk},
             {"word/styles.xml", "<styles><style styleId='Base'><rPr><vanish/></rPr></style>"
                                 "<style styleId='Hint'><basedOn val='Base'/></style></styles>"},
             {"word/document2.xml", "<w:document><w:body>" + body + "</w:body></w:document>"}});
    }

    void writePdf(const std::function<void(QPainter&)>& paint) const {
        QPdfWriter writer(pathToQt(file_));
        writer.setResolution(96);
        writer.setPageSize(QPageSize(QPageSize::A5));
        QPainter painter(&writer);
        QFont font = painter.font();
        font.setPixelSize(14);
        painter.setFont(font);
        paint(painter);
    }

    static void addColumns() {
        QTest::addColumn<QString>("markup");
        QTest::addColumn<QString>("expected");
    }

private slots:
    void readsWordAsDisplayed_data() {
        addColumns();
        QTest::newRow("struck")
            << "<p><r><rPr><strike/></rPr><t>a</t></r><r><rPr><strike w:val='0'/></rPr><t>b</t></r></p>" << "b";
        QTest::newRow("hidden by style")
            << "<p><pPr><pStyle val='Hint'/></pPr><r><t>a</t></r></p><p><r><t>b</t></r></p>" << "b";
        QTest::newRow("placeholder")
            << "<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent><p><t>a</t></p></sdtContent></sdt>" << "";
        QTest::newRow("text box")
            << "<p><t>a</t><AlternateContent><Choice><txbxContent><p><t>box</t></p></txbxContent></Choice>"
               "<Fallback><p><t>box</t></p></Fallback></AlternateContent><t>b</t></p>"
            << "ab\nbox";
        QTest::newRow("check boxes")
            << "<p><ffData><checkBox><default val='0'/><checked/></checkBox></ffData>"
               "<ffData><checkBox><default val='0'/></checkBox></ffData>"
               "<sym font='Wingdings' char='F0FE'/><r><rPr><rFonts ascii='Wingdings'/></rPr><t>¨</t></r></p>"
            << "☒☐☒☐";
        QTest::newRow("drop-down")
            << "<p><ffData><ddList><result val='1'/><listEntry val='a'/><listEntry val='b'/></ddList></ffData></p>"
            << "b";
        QTest::newRow("embedded HTML") << "<altChunk r:id='chunk'/>" << "Cárie 36";
        QTest::newRow("merged and deleted cells")
            << "<tbl><tr><tc><tcPr><vMerge val='restart'/></tcPr><p><t>36</t></p></tc><tc><p><t>a</t></p></tc></tr>"
               "<tr><tc><tcPr><vMerge/></tcPr><p/></tc><tc><p><t>b</t></p><p><t>c</t></p></tc></tr>"
               "<tr><trPr><del/></trPr><tc><p><t>d</t></p></tc></tr></tbl>"
            << "36\ta\n36\tb; c";
    }
    void readsWordAsDisplayed() {
        QFETCH(QString, markup);
        QFETCH(QString, expected);
        writeWordFile(markup.toStdString());
        QCOMPARE(readText(), expected);
    }

    void rejectsUnreadableEmbeddedPart() {
        writeWordFile("<altChunk r:id='chunk'/>", "MIME-Version: 1.0\n\nCaries");
        PANTOMO_VERIFY_CONTAINS(getError(), "embedded part");
    }

    void omitsStruckOpenDocumentText() {
        test::writeArchive(
            file_,
            {{"content.xml", "<d><automatic-styles><style name='T1'><text-properties text-line-through-style='solid'/>"
                             "</style></automatic-styles><p>a<span style-name='T1'>b</span>c</p></d>"}});
        QCOMPARE(readText(), "ac");
    }

    void readsOpenDocumentFormFields() {
        test::writeArchive(
            file_, {{"content.xml", "<d><p><fieldmark type='field.FORMCHECKBOX'/>a<fieldmark type='field.FORMCHECKBOX'>"
                                    "<param name='Checkbox_Checked' value='true'/></fieldmark>b"
                                    "<content-control showing-place-holder='true'>c</content-control></p></d>"}});
        QCOMPARE(readText(), "☐a☒b");
    }

    void decodesRtfAndHtml_data() {
        addColumns();
        QTest::newRow("RTF")
            << R"({\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\*\generator x}\f0\fs22 C\'e1rie\~36\par N\u250?cleo})"
            << "Cárie 36\nNúcleo";
        QTest::newRow("RTF hidden") << R"({\rtf1 a{\strike b}\v c\v0 d{\pict 0a36}})" << "ad";
        QTest::newRow("RTF table") << R"({\rtf1\trowd\intbl 16\cell\cell x\cell\row\pard end})" << "16\t\tx\nend";
        QTest::newRow("RTF check box") << R"({\rtf1{\fonttbl{\f1\fcharset2 Wingdings;}}{\f1\'fe} caries})"
                                       << "☒ caries";
        QTest::newRow("RTF form fields")
            << R"({\rtf1{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres0}}}{\fldrslt}}a)"
               R"({\field{\*\fldinst{FORMCHECKBOX}{\*\formfield{\fftype1\ffres1\ffdefres0}}}{\fldrslt}}b})"
            << "☐a☒b";
        QTest::newRow("RTF text box")
            << R"({\rtf1 a{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt box\par}}{\shprslt{\*\do{\dptxbxtext box}}}}b\par c})"
            << "ab\nbox\nc";
        QTest::newRow("HTML") << "<p>C&aacute;rie <del>46</del>36 <3 mm</p><ul><li>a<br>b</li></ul>"
                              << "Cárie 36 <3 mm\n- a\nb";
        QTest::newRow("HTML escaped twice") << "&lt;p&gt;C&amp;aacute;rie&lt;/p&gt;" << "Cárie";
        QTest::newRow("HTML table")
            << "<table><tr><td>16</td><td></td><td><input type=checkbox checked></td></tr></table>" << "16\t\t☒";
        QTest::newRow("plain text") << "a <5 mm & b > c" << "a <5 mm & b > c";
    }
    void decodesRtfAndHtml() {
        QFETCH(QString, markup);
        QFETCH(QString, expected);
        writeFile(file_, markup.toStdString());
        QCOMPARE(readText(), expected);
        QVERIFY(!containsUndecodedMarkup(expected.toStdString()));
    }

    void keepsUndecodableMarkupDetectable() {
        for (const char* markup :
             {R"({\rtf1 truncated)", R"({\rtf1{\field{\*\fldinst FORMCHECKBOX}{\fldrslt}} caries})",
              "<p style='display:none'>Caries 36</p>"})
            QVERIFY(containsUndecodedMarkup(decodeMarkup(markup)));
    }

    void readsPdfAndRejectsScannedPage() {
        for (const bool hasScan : {false, true}) {
            {
                QPdfWriter writer(pathToQt(file_));
                QPainter painter(&writer);
                painter.drawText(1000, 1000, "Cárie no dente 36.");
                writer.newPage();
                if (hasScan)
                    painter.fillRect(1000, 1000, 3000, 3000, Qt::gray);
            }
            if (hasScan)
                PANTOMO_VERIFY_CONTAINS(getError(), "page 2 has no text layer");
            else
                QCOMPARE(readText().simplified(), "Cárie no dente 36.");
        }
    }

    void readsPdfAsDisplayed_data() {
        addColumns();
        const QString left = "There is no evidence of any caries in the first molar on either side of the upper jaw.";
        const QString right = "A periapical lesion is seen at the apex of the tooth 36 and of the tooth 46 as well.";
        QTest::newRow("struck through") << "<p>Teeth 44 and 11 - filled. <s>Caries in 44.</s> Post in <s>36</s> 37.</p>"
                                        << "Teeth 44 and 11 - filled. Post in 37.";
        QTest::newRow("underlined and shaded")
            << "<p><u>Caries in 36.</u> <span style='background:#444;color:white'>Post in 37.</span></p>"
            << "Caries in 36. Post in 37.";
        QTest::newRow("columns") << "<table width=100% cellpadding=20><tr><td width=50%>" + left + "<td width=50%>" +
                                        right
                                 << left + '\n' + right;
        const QString rows =
            " cellpadding=12 cellspacing=0><tr><td>Tooth<td>Caries<td>Impacted<tr><td>16<td>X<td><tr><td>48<td><td>X";
        QTest::newRow("table with borders") << "<table border=1" + rows << "Tooth\tCaries\tImpacted\n16\tX\t\n48\t\tX";
        QTest::newRow("table without borders") << "<table" + rows << "Tooth\tCaries\tImpacted\n16\tX\t\n48\t\tX";
    }
    void readsPdfAsDisplayed() {
        QFETCH(QString, markup);
        QFETCH(QString, expected);
        writePdf([&](QPainter& painter) {
            QTextDocument document;
            document.setDefaultFont(painter.font());
            document.setTextWidth(painter.device()->width());
            document.setHtml(markup);
            document.drawContents(&painter);
        });
        static const QRegularExpression horizontalGap("(?<=\\.|in)\t");
        QCOMPARE(readText().replace(horizontalGap, " "), expected);
    }

    void readsDrawnPdfCheckBoxes() {
        writePdf([](QPainter& painter) {
            for (const int x : {20, 120}) {
                painter.drawRect(x, 20, 12, 12);
                painter.drawText(x + 18, 31, x == 20 ? "caries" : "post");
            }
            painter.drawLine(122, 22, 130, 30);
        });
        QCOMPARE(readText().simplified(), "☐ caries ☒ post");
    }

    void survivesFuzzedPdf() {
        writePdf([](QPainter& painter) { painter.drawText(20, 20, "Caries in 36."); });
        test::fuzz(file_, {readFile(file_, mebibyte)}, [this] { readText(); });
    }

    void survivesFuzzedMarkup() {
        test::fuzz(file_,
                   {R"({\rtf1\ansicpg1252{\fonttbl{\f1 Wingdings;}}\uc2\u-3842??\bin3 abc\'e1\intbl a\cell\row{\*\x}})",
                    "<table><tr><td rowspan=2>a<td colspan=2><ul><li>b&amp;</table><s>c</s>"},
                   [this] { readText(); });
    }
};

PANTOMO_TEST(DocumentTextTest)
#include "document_text_test.moc"
