# All the markup that native output takes over from its source. What is not listed here is left out.
#
# `word`, `sheet` and `theme` give elements and their attributes. No text node is ever copied. An attribute's value must
# be a short number, a colour or one of `keywords`, unless a kind follows its name (`ascii:font`): see markup.py.

word:
  ? >-
    pPr rPr tblPr tblPrEx trPr tcPr tblGrid sectPr numPr tabs pBdr tblBorders tcBorders tblCellMar tcMar
    docDefaults rPrDefault pPrDefault footnotePr endnotePr compat
  : ""
  ? >-
    b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid
    highlight vertAlign rtl cs em keepNext keepLines pageBreakBefore widowControl suppressLineNumbers
    suppressAutoHyphens wordWrap autoSpaceDE autoSpaceDN bidi adjustRightInd contextualSpacing mirrorIndents jc
    textDirection textAlignment outlineLvl ilvl numId tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize
    gridBefore gridAfter cantSplit tblHeader gridSpan hMerge vMerge noWrap tcFitText vAlign hideMark type titlePg pos
    numFmt numStart numRestart uiPriority qFormat semiHidden unhideWhenUsed multiLevelType abstractNumId startOverride
    lvlRestart isLgl suff lvlJc defaultTabStop autoHyphenation evenAndOddHeaders mirrorMargins doNotExpandShiftReturn
  : val
  sz szCs kern position: val:half_points
  w: val:percent
  pStyle rStyle tblStyle basedOn next link styleLink numStyleLink: val:style
  name: val:style_name
  style: type default customStyle styleId:style
  tblStylePr: type
  rFonts: ascii:font hAnsi:font cs:font eastAsia:font hint asciiTheme hAnsiTheme eastAsiaTheme cstheme
  lang: val:language
  color u: val color themeColor themeTint themeShade
  shd: val color fill themeColor themeFill themeFillTint themeFillShade
  top left bottom right start end between bar insideH insideV tl2br tr2bl bdr: >-
    val sz space color themeColor themeTint themeShade shadow w type
  spacing: val before after line lineRule beforeAutospacing afterAutospacing beforeLines afterLines
  ind: left right start end hanging firstLine
  tab: val pos leader
  ptab: alignment relativeTo leader
  br: type clear
  framePr: dropCap lines w h hRule vSpace hSpace wrap hAnchor vAnchor x y xAlign yAlign
  tblW tcW tblInd tblCellSpacing tblLayout wBefore wAfter gridCol: w type
  tblpPr: leftFromText rightFromText topFromText bottomFromText vertAnchor horzAnchor tblpX tblpY tblpXSpec tblpYSpec
  tblLook: val firstRow lastRow firstColumn lastColumn noHBand noVBand
  trHeight: val hRule
  pgSz: w h orient
  pgMar: top right bottom left header footer gutter
  pgBorders: offsetFrom display
  pgNumType: fmt start
  cols: num space sep equalWidth
  col: w space
  docGrid: type linePitch charSpace
  headerReference footerReference: type
  abstractNum: abstractNumId
  num: numId
  lvl lvlOverride: ilvl
  lvlText: val:template
  footnote endnote: type id
  footnoteReference endnoteReference: id customMarkFollows
  footnoteRef endnoteRef separator continuationSeparator noBreakHyphen cr: ""

sheet:
  ? >-
    numFmts fonts font fills fill borders cellStyleXfs cellXfs cellStyles dxfs dxf colors indexedColors rPr
    sheetPr sheetViews cols mergeCells dataValidations colorScale bookViews
  : ""
  b i strike outline shadow condense extend u vertAlign sz family charset scheme: val
  name rFont: val:font
  numFmt: numFmtId formatCode:format
  color fgColor bgColor tabColor rgbColor: auto indexed rgb theme tint
  patternFill: patternType
  gradientFill: type degree left right top bottom
  stop: position
  border: diagonalUp diagonalDown outline
  left right top bottom diagonal start end vertical horizontal: style
  xf: >-
    numFmtId fontId fillId borderId xfId quotePrefix applyNumberFormat applyFont applyFill applyBorder applyAlignment
    applyProtection
  alignment: horizontal vertical textRotation wrapText indent shrinkToFit readingOrder
  protection: locked hidden
  cellStyle: xfId
  workbookPr: date1904
  workbookView: activeTab firstSheet tabRatio windowWidth windowHeight
  sheet: state
  definedName: localSheetId hidden
  calcPr: calcMode fullCalcOnLoad refMode iterate iterateCount iterateDelta fullPrecision
  outlinePr: summaryBelow summaryRight
  pageSetUpPr: fitToPage autoPageBreaks
  sheetView: showGridLines showRowColHeaders showZeros rightToLeft tabSelected view zoomScale workbookViewId
  pane: xSplit ySplit topLeftCell:range activePane state
  sheetFormatPr: baseColWidth defaultColWidth defaultRowHeight customHeight outlineLevelRow outlineLevelCol
  col: min max width style:cell_style hidden bestFit customWidth outlineLevel collapsed
  row: s:cell_style customFormat ht hidden customHeight outlineLevel collapsed
  c: s:cell_style
  f: t ref:range si ca
  autoFilter mergeCell: ref:range
  conditionalFormatting: sqref:range
  cfRule: >-
    type dxfId priority stopIfTrue aboveAverage percent bottom operator timePeriod rank stdDev equalAverage text:literal
  dataBar: minLength maxLength showValue
  iconSet: iconSet showValue percent reverse
  cfvo: type val gte
  dataValidation: >-
    type errorStyle operator allowBlank showDropDown showInputMessage showErrorMessage sqref:range errorTitle:literal
    error:literal promptTitle:literal prompt:literal
  printOptions: horizontalCentered verticalCentered headings gridLines
  pageMargins: left right top bottom header footer
  pageSetup: paperSize scale firstPageNumber useFirstPageNumber fitToWidth fitToHeight pageOrder orientation
  headerFooter: differentOddEven differentFirst scaleWithDoc alignWithMargins
  rowBreaks colBreaks: count manualBreakCount
  brk: id min max man
  table: ref:range headerRowCount totalsRowCount totalsRowShown headerRowDxfId dataDxfId totalsRowDxfId
  tableColumn: totalsRowFunction dataDxfId headerRowDxfId totalsRowDxfId
  tableStyleInfo: name:table_style showFirstColumn showLastColumn showRowStripes showColumnStripes

theme:
  dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink: ""
  srgbClr sysClr: val lastClr
  latin: typeface:font

keywords: >-
  true false on off none nil auto default left right center both start end top bottom inside outside distribute justify
  baseline superscript subscript single double thick thin medium dotted dashed dash dotDash dotDotDash triple wave words
  dottedHeavy dashedHeavy dashLong wavyHeavy wavyDouble dashSmallGap dashDotStroked threeDEmboss threeDEngrave outset
  inset thinThickSmallGap thickThinSmallGap thinThickThinSmallGap thinThickMediumGap thickThinMediumGap
  thinThickLargeGap thickThinLargeGap doubleWave clear solid horzStripe vertStripe diagStripe reverseDiagStripe
  horzCross diagCross pct5 pct10 pct12 pct15 pct20 pct25 pct30 pct35 pct40 pct45 pct50 pct55 pct60 pct65 pct70 pct75
  pct80 pct85 pct90 pct95 black blue cyan green magenta red yellow white darkBlue darkCyan darkGreen darkMagenta darkRed
  darkYellow darkGray lightGray dark1 light1 dark2 light2 accent1 accent2 accent3 accent4 accent5 accent6 hyperlink
  followedHyperlink background1 text1 background2 text2 majorHAnsi majorAscii majorBidi majorEastAsia minorHAnsi
  minorAscii minorBidi minorEastAsia eastAsia cs exact atLeast dxa pct fixed autofit restart continue continuous
  nextPage nextColumn evenPage oddPage even first page column textWrapping all portrait landscape text margin indent
  around notBeside tight through drop never overlap num bar dot hyphen underscore heavy middleDot tab space nothing
  decimal decimalZero upperRoman lowerRoman upperLetter lowerLetter russianLower russianUpper ordinal cardinalText
  ordinalText bullet chicago numberInDash singleLevel multilevel hybridMultilevel paragraph character table numbering
  wholeTable firstRow lastRow firstCol lastCol band1Vert band2Vert band1Horz band2Horz neCell nwCell seCell swCell lrTb
  tbRl btLr lrTbV tbRlV tbLrV lines linesAndChars snapToChars allPages firstPage notFirstPage pageBottom beneathText
  sectEnd docEnd eachSect eachPage separator continuationSeparator continuationNotice normal begin separate preserve
  general fill centerContinuous distributed hair mediumDashed dashDot mediumDashDot dashDotDot mediumDashDotDot
  slantDashDot singleAccounting doubleAccounting major minor gray125 gray0625 mediumGray darkHorizontal darkVertical
  darkDown darkUp darkGrid darkTrellis lightHorizontal lightVertical lightDown lightUp lightGrid lightTrellis linear
  path visible hidden veryHidden manual autoNoTable A1 R1C1 pageBreakPreview pageLayout frozen frozenSplit split topLeft
  topRight bottomLeft bottomRight shared array expression cellIs colorScale dataBar iconSet top10 uniqueValues
  duplicateValues containsText notContainsText beginsWith endsWith containsBlanks notContainsBlanks containsErrors
  notContainsErrors timePeriod aboveAverage lessThan lessThanOrEqual equal notEqual greaterThanOrEqual greaterThan
  between notBetween notContains today yesterday tomorrow last7Days thisMonth lastMonth nextMonth thisWeek lastWeek
  nextWeek percent percentile max min formula whole list date time textLength custom stop warning information
  3Arrows 3ArrowsGray 3Flags 3TrafficLights1 3TrafficLights2 3Signs 3Symbols 3Symbols2 4Arrows 4ArrowsGray 4RedToBlack
  4Rating 4TrafficLights 5Arrows 5ArrowsGray 5Rating 5Quarters downThenOver overThenDown sum average count countNums
  stdDev var window windowText str
  type plain bold italic underline strikethrough spoiler blockquote code pre link text_link mention mention_name phone
  email hashtag cashtag bot_command bank_card custom_emoji

# Families. Words of `font_variants` may follow: "Arial Narrow", "Times New Roman CYR".
fonts: >-
  Aptos, Arial, Arimo, Bahnschrift, Batang, Book Antiqua, Bookman Old Style, Caladea, Calibri, Cambria, Candara,
  Carlito, Century, Century Schoolbook, Comic, Consolas, Constantia, Corbel, Courier, DejaVu, DengXian, Fira,
  Franklin, FreeSans, FreeSerif, Garamond, Georgia, Gill, Golos, GOST, Helvetica, IBM Plex, Impact, Inter, ISOCPEUR,
  JetBrains, Lato, Liberation, Lohit Devanagari, Lucida, Mangal, Menlo, Microsoft, Monotype Corsiva, Montserrat, MS,
  Noto, NSimSun, Nunito, Open, OpenSymbol, Palatino Linotype, PT, PT Astra, Raleway, Roboto, Segoe, SimSun, Source,
  Sylfaen, Symbol, Tahoma, Times, Times New Roman, Tinos, Trebuchet, Ubuntu, Verdana, Webdings, Wingdings, XO Thames,
  XO Oriel, Yu
font_variants: >-
  2 3 A B Black Bold Book CE CJK Condensed Console CY Cyr CYR Display Emoji Gothic Grande Light Math Medium Mincho Mono
  MS MT Narrow Neue New Pro Sans SC Semibold Serif Symbol Symbols Text type UI Unicode YaHei

# Word's own names of styles, which it knows them by in any language. A level's number may follow.
styles: >-
  Normal, heading, Title, Subtitle, toc, TOC Heading, header, footer, page number, caption, footnote text,
  footnote reference, endnote text, endnote reference, annotation text, annotation reference, annotation subject,
  Body Text, Body Text Indent, Block Text, Plain Text, List, List Paragraph, List Bullet, List Number, List Continue,
  No Spacing, Quote, Intense Quote, Strong, Emphasis, Subtle Emphasis, Intense Emphasis, Hyperlink, FollowedHyperlink,
  Default Paragraph Font, Normal Table, Normal (Web), Table Grid, No List, Balloon Text, Signature, Date

# The words that the writers put into attributes and code of their own accord.
own_words: >-
  http schemas openxmlformats microsoft org com package relationships office document application vnd xml rels
  wordprocessingml spreadsheetml officedocument main word styles numbering settings theme header footer footnotes
  endnotes comments workbook worksheet worksheets sheet sheets shared strings table tables vml drawing drawings style
  name normal light medium dark compatibility mode clr page numpages sectionpages xlnm print area titles filter database
  all data headers totals this row null div value ref num spill calc true false regular bold italic position absolute
  width height visibility hidden note content types drawingml excel urn лист фрагмент скрыт
