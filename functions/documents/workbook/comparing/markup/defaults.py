"""The values that SpreadsheetML's attributes have when they are absent."""

_BY_ELEMENTS = {
    "x:b x:i x:strike x:outline x:shadow x:condense x:extend": "val=1",
    "x:u": "val=single",
    "x:color x:fgColor x:bgColor x:tabColor": "tint=0 auto=0",
    "x:xf": "quotePrefix=0 pivotButton=0",
    "x:border": "outline=1 diagonalUp=0 diagonalDown=0",
    "x:left x:right x:top x:bottom x:diagonal": "style=none",
    "x:alignment": """
        horizontal=general vertical=bottom textRotation=0 wrapText=0 indent=0 relativeIndent=0
        justifyLastLine=0 shrinkToFit=0 readingOrder=0
    """,
    "x:protection": "locked=1 hidden=0",
    "x:cellStyle": "hidden=0 customBuiltin=0",
    "x:tableStyle": "pivot=1 table=1",
    "x14:slicerStyles": "defaultSlicerStyle=SlicerStyleLight1",
    "x15:timelineStyles": "defaultTimelineStyle=TimeSlicerStyleLight1",
    "x:row x:col": "hidden=0 outlineLevel=0 collapsed=0",
    "x:row": "customFormat=0 customHeight=0 ph=0",
    "x:c": "ph=0",
    "x:col": "style=0 phonetic=0",
    "x:sheet": "state=visible",
    "x:definedName": "hidden=0 function=0 vbProcedure=0 xlm=0",
    "x:workbookPr": """
        date1904=0 dateCompatibility=1 showObjects=all filterPrivacy=0 backupFile=0
        showInkAnnotation=1 autoCompressPictures=1 updateLinks=userSet
    """,
    "x:workbookView": """
        visibility=visible minimized=0 showHorizontalScroll=1 showVerticalScroll=1 showSheetTabs=1
        autoFilterDateGrouping=1
    """,
    "x:workbookProtection": "lockStructure=0 lockWindows=0 lockRevision=0",
    "x:calcPr": """
        calcMode=auto refMode=A1 iterate=0 iterateCount=100 iterateDelta=0.001 fullPrecision=1
        calcOnSave=1 concurrentCalc=1 forceFullCalc=0
    """,
    "x:sheetPr": "published=1 enableFormatConditionsCalculation=1",
    "x:outlinePr": "summaryBelow=1 summaryRight=1 applyStyles=0 showOutlineSymbols=1",
    "x:pageSetUpPr": "autoPageBreaks=1 fitToPage=0",
    "x:sheetView": """
        workbookViewId=0 view=normal zoomScale=100 showGridLines=1 showRowColHeaders=1 showZeros=1
        showFormulas=0 showOutlineSymbols=1 showRuler=1 showWhiteSpace=1 rightToLeft=0
        windowProtection=0 defaultGridColor=1 colorId=64
    """,
    "x:pane": "xSplit=0 ySplit=0 state=split",
    "x:sheetFormatPr": "baseColWidth=8 customHeight=0 zeroHeight=0",
    "x:sheetProtection": """
        sheet=0 objects=0 scenarios=0 selectLockedCells=0 selectUnlockedCells=0 formatCells=1
        formatColumns=1 formatRows=1 insertColumns=1 insertRows=1 insertHyperlinks=1 deleteColumns=1
        deleteRows=1 sort=1 autoFilter=1 pivotTables=1
    """,
    "x:dataValidation x14:dataValidation": """
        type=none operator=between errorStyle=stop imeMode=noControl allowBlank=0 showDropDown=0
        showInputMessage=0 showErrorMessage=0
    """,
    "x:dataValidations x14:dataValidations": "disablePrompts=0",
    "x:conditionalFormatting": "pivot=0",
    "x:cfRule": "stopIfTrue=0 aboveAverage=1 percent=0 bottom=0",
    "x:cfvo": "gte=1",
    "x:filterColumn": "hiddenButton=0 showButton=1",
    "x:sortCondition": "descending=0 sortBy=value",
    "x:customFilter": "operator=equal",
    "x:brk": "min=0 man=0",
    "x:printOptions": """
        horizontalCentered=0 verticalCentered=0 headings=0 gridLines=0 gridLinesSet=1
    """,
    "x:pageSetup": """
        paperSize=1 scale=100 firstPageNumber=1 fitToWidth=1 fitToHeight=1 pageOrder=downThenOver
        orientation=default usePrinterDefaults=1 blackAndWhite=0 draft=0 cellComments=none
        useFirstPageNumber=0 errors=displayed horizontalDpi=600 verticalDpi=600 copies=1
    """,
    "x:headerFooter": "differentOddEven=0 differentFirst=0 scaleWithDoc=1 alignWithMargins=1",
    "x:table": """
        headerRowCount=1 totalsRowCount=0 totalsRowShown=1 tableType=worksheet insertRow=0
        insertRowShift=0
    """,
    "x:tableStyleInfo": """
        showFirstColumn=0 showLastColumn=0 showRowStripes=0 showColumnStripes=0
    """,
    "x:calculatedColumnFormula x:totalsRowFormula": "array=0",
    "xdr:twoCellAnchor": "editAs=twoCell",
    "x:pivotTableDefinition": """
        dataOnRows=0 showError=0 showMissing=1 updatedVersion=0 minRefreshableVersion=0
        asteriskTotals=0 showItems=1 editData=0 disableFieldList=0 showCalcMbrs=1 visualTotals=1
        showMultipleLabel=1 showDataDropDown=1 showDrill=1 printDrill=0 showMemberPropertyTips=1
        showDataTips=1 enableWizard=1 enableDrill=1 enableFieldProperties=1 preserveFormatting=1
        useAutoFormatting=0 pageWrap=0 pageOverThenDown=0 subtotalHiddenItems=0 rowGrandTotals=1
        colGrandTotals=1 fieldPrintTitles=0 itemPrintTitles=0 mergeItem=0 showDropZones=1
        createdVersion=0 indent=1 showEmptyRow=0 showEmptyCol=0 showHeaders=1 compact=1 outline=0
        outlineData=0 compactData=1 published=0 gridDropZones=0 immersive=1 chartFormat=0
        multipleFieldFilters=1
    """,
    "x:pivotField": """
        showDropDowns=1 compact=1 outline=1 subtotalTop=1 dragToRow=1 dragToCol=1 dragToPage=1
        dragToData=1 dragOff=1 showAll=1 topAutoShow=1 itemPageCount=10 sortType=manual
        defaultSubtotal=1
    """,
    "x:item": "t=data sd=1",
    "x:i": "t=data r=0 i=0",
    "x:x": "v=0",
    "x:dataField": "subtotal=sum showDataAs=normal baseField=-1 baseItem=1048832",
    "x:cacheField": "uniqueList=1 sqlType=0 hierarchy=0 level=0 databaseField=1",
    "x:format": "action=formatting",
    "x:pivotArea": "type=normal dataOnly=1 outline=1",
    "x:gradientFill": "type=linear degree=0",
}

DEFAULTS = {
    f"{element}@{name}": value
    for elements, settings in _BY_ELEMENTS.items()
    for element in elements.split()
    for name, _, value in (each.partition("=") for each in settings.split())
}
