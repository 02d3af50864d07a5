; ModuleID = 'tally.c'
source_filename = "tally.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i32 @tally(ptr nocapture noundef readonly %rows, i32 noundef %count) local_unnamed_addr #0 !dbg !13 {
entry:
    #dbg_value(ptr %rows, !19, !DIExpression(), !31)
    #dbg_value(i32 %count, !20, !DIExpression(), !31)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 1, i32 0, i64 -1), !dbg !32
    #dbg_value(i32 0, !21, !DIExpression(), !31)
    #dbg_value(i32 0, !22, !DIExpression(), !33)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 2, i32 0, i64 -1), !dbg !34
  %cmp21 = icmp sgt i32 %count, 0, !dbg !35
  br i1 %cmp21, label %for.cond1.preheader.preheader, label %for.cond.cleanup, !dbg !36

for.cond1.preheader.preheader:                    ; preds = %entry
  %wide.trip.count = zext nneg i32 %count to i64, !dbg !35
  br label %for.cond1.preheader, !dbg !36

for.cond1.preheader:                              ; preds = %for.cond1.preheader.preheader, %if.end.1
  %indvars.iv = phi i64 [ 0, %for.cond1.preheader.preheader ], [ %indvars.iv.next, %if.end.1 ]
  %sum.023 = phi i32 [ 0, %for.cond1.preheader.preheader ], [ %add8.1, %if.end.1 ]
    #dbg_value(i32 %sum.023, !21, !DIExpression(), !31)
    #dbg_value(i64 %indvars.iv, !22, !DIExpression(), !33)
  %0 = shl nuw nsw i64 %indvars.iv, 1
    #dbg_value(i32 %sum.023, !21, !DIExpression(), !31)
    #dbg_value(i32 0, !24, !DIExpression(), !37)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 5, i32 0, i64 -1), !dbg !38
    #dbg_value(i32 %sum.023, !21, !DIExpression(), !31)
    #dbg_value(i64 0, !24, !DIExpression(), !37)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 7, i32 0, i64 -1), !dbg !39
  %arrayidx = getelementptr inbounds i32, ptr %rows, i64 %0, !dbg !39
  %1 = load i32, ptr %arrayidx, align 4, !dbg !39, !tbaa !40
    #dbg_value(i32 %1, !44, !DIExpression(), !49)
  call void @llvm.pseudoprobe(i64 510413313023953699, i64 1, i32 0, i64 -1), !dbg !52
    #dbg_value(i32 %1, !53, !DIExpression(), !56)
  call void @llvm.pseudoprobe(i64 -2248398009597292031, i64 1, i32 0, i64 -1), !dbg !59
  %div.i.i = sdiv i32 %1, 2, !dbg !60
  %add.i.i = add nsw i32 %div.i.i, 1, !dbg !61
  %mul.i = mul nsw i32 %add.i.i, %1, !dbg !62
    #dbg_value(i32 %mul.i, !28, !DIExpression(), !63)
  %cmp5 = icmp sgt i32 %mul.i, 100, !dbg !64
  br i1 %cmp5, label %if.then, label %if.end, !dbg !66, !prof !67

for.cond.cleanup:                                 ; preds = %if.end.1, %entry
  %sum.0.lcssa = phi i32 [ 0, %entry ], [ %add8.1, %if.end.1 ], !dbg !32
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 3, i32 0, i64 -1), !dbg !31
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 16, i32 0, i64 -1), !dbg !68
  ret i32 %sum.0.lcssa, !dbg !69

if.then:                                          ; preds = %for.cond1.preheader
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 9, i32 0, i64 -1), !dbg !70
  %call7 = tail call noalias dereferenceable_or_null(4) ptr @malloc(i64 noundef 4) #4, !dbg !71
  tail call void @report(ptr noundef %call7, i32 noundef %mul.i) #5, !dbg !73
  br label %if.end, !dbg !75

if.end:                                           ; preds = %if.then, %for.cond1.preheader
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 12, i32 0, i64 -1), !dbg !76
  %add8 = add nsw i32 %mul.i, %sum.023, !dbg !77
    #dbg_value(i32 %add8, !21, !DIExpression(), !31)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 13, i32 0, i64 -1), !dbg !78
    #dbg_value(i64 1, !24, !DIExpression(), !37)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 5, i32 0, i64 -1), !dbg !38
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 7, i32 0, i64 -1), !dbg !39
  %2 = or disjoint i64 %0, 1, !dbg !79
  %arrayidx.1 = getelementptr inbounds i32, ptr %rows, i64 %2, !dbg !39
  %3 = load i32, ptr %arrayidx.1, align 4, !dbg !39, !tbaa !40
    #dbg_value(i32 %3, !44, !DIExpression(), !49)
  call void @llvm.pseudoprobe(i64 510413313023953699, i64 1, i32 0, i64 -1), !dbg !52
    #dbg_value(i32 %3, !53, !DIExpression(), !56)
  call void @llvm.pseudoprobe(i64 -2248398009597292031, i64 1, i32 0, i64 -1), !dbg !59
  %div.i.i.1 = sdiv i32 %3, 2, !dbg !60
  %add.i.i.1 = add nsw i32 %div.i.i.1, 1, !dbg !61
  %mul.i.1 = mul nsw i32 %add.i.i.1, %3, !dbg !62
    #dbg_value(i32 %mul.i.1, !28, !DIExpression(), !63)
  %cmp5.1 = icmp sgt i32 %mul.i.1, 100, !dbg !64
  br i1 %cmp5.1, label %if.then.1, label %if.end.1, !dbg !66, !prof !67

if.then.1:                                        ; preds = %if.end
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 9, i32 0, i64 -1), !dbg !70
  %call7.1 = tail call noalias dereferenceable_or_null(4) ptr @malloc(i64 noundef 4) #4, !dbg !71
  tail call void @report(ptr noundef %call7.1, i32 noundef %mul.i.1) #5, !dbg !73
  br label %if.end.1, !dbg !75

if.end.1:                                         ; preds = %if.then.1, %if.end
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 12, i32 0, i64 -1), !dbg !76
  %add8.1 = add nsw i32 %mul.i.1, %add8, !dbg !77
    #dbg_value(i32 %add8.1, !21, !DIExpression(), !31)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 13, i32 0, i64 -1), !dbg !78
    #dbg_value(i64 2, !24, !DIExpression(), !37)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 5, i32 0, i64 -1), !dbg !38
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 6, i32 0, i64 -1), !dbg !31
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 14, i32 0, i64 -1), !dbg !80
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 15, i32 0, i64 -1), !dbg !81
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !81
    #dbg_value(i64 %indvars.iv.next, !22, !DIExpression(), !33)
  call void @llvm.pseudoprobe(i64 969344399231419789, i64 2, i32 0, i64 -1), !dbg !34
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count, !dbg !35
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.cond1.preheader, !dbg !36, !llvm.loop !82
}

declare !dbg !86 void @report(ptr noundef, i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare !dbg !89 noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.pseudoprobe(i64, i64, i32, i64) #3

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #4 = { nounwind allocsize(0) }
attributes #5 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.pseudo_probe_desc = !{!10, !11, !12}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 19.1.7 (3~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "tally.c", directory: "programs", checksumkind: CSK_MD5, checksum: "355d6605f4a0d325935704422be64f65")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!9 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!10 = !{i64 969344399231419789, i64 844684927663130, !"tally"}
!11 = !{i64 510413313023953699, i64 281479271677951, !"_ZL5weighi.__uniq.172223828402898781012738687314909924404"}
!12 = !{i64 -2248398009597292031, i64 4294967295, !"_ZL5halvei.__uniq.172223828402898781012738687314909924404"}
!13 = distinct !DISubprogram(name: "tally", scope: !1, file: !1, line: 8, type: !14, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !18)
!14 = !DISubroutineType(types: !15)
!15 = !{!16, !17, !16}
!16 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64)
!18 = !{!19, !20, !21, !22, !24, !28}
!19 = !DILocalVariable(name: "rows", arg: 1, scope: !13, file: !1, line: 8, type: !17)
!20 = !DILocalVariable(name: "count", arg: 2, scope: !13, file: !1, line: 8, type: !16)
!21 = !DILocalVariable(name: "sum", scope: !13, file: !1, line: 9, type: !16)
!22 = !DILocalVariable(name: "row", scope: !23, file: !1, line: 10, type: !16)
!23 = distinct !DILexicalBlock(scope: !13, file: !1, line: 10, column: 3)
!24 = !DILocalVariable(name: "cell", scope: !25, file: !1, line: 12, type: !16)
!25 = distinct !DILexicalBlock(scope: !26, file: !1, line: 12, column: 5)
!26 = distinct !DILexicalBlock(scope: !27, file: !1, line: 10, column: 41)
!27 = distinct !DILexicalBlock(scope: !23, file: !1, line: 10, column: 3)
!28 = !DILocalVariable(name: "weight", scope: !29, file: !1, line: 13, type: !16)
!29 = distinct !DILexicalBlock(scope: !30, file: !1, line: 12, column: 42)
!30 = distinct !DILexicalBlock(scope: !25, file: !1, line: 12, column: 5)
!31 = !DILocation(line: 0, scope: !13)
!32 = !DILocation(line: 9, column: 7, scope: !13)
!33 = !DILocation(line: 0, scope: !23)
!34 = !DILocation(line: 10, column: 21, scope: !27)
!35 = !DILocation(line: 10, column: 25, scope: !27)
!36 = !DILocation(line: 10, column: 3, scope: !23)
!37 = !DILocation(line: 0, scope: !25)
!38 = !DILocation(line: 12, column: 24, scope: !30)
!39 = !DILocation(line: 13, column: 26, scope: !29)
!40 = !{!41, !41, i64 0}
!41 = !{!"int", !42, i64 0}
!42 = !{!"omnipotent char", !43, i64 0}
!43 = !{!"Simple C/C++ TBAA"}
!44 = !DILocalVariable(name: "n", arg: 1, scope: !45, file: !1, line: 6, type: !16)
!45 = distinct !DISubprogram(name: "weigh", linkageName: "_ZL5weighi.__uniq.172223828402898781012738687314909924404", scope: !1, file: !1, line: 6, type: !46, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !48)
!46 = !DISubroutineType(types: !47)
!47 = !{!16, !16}
!48 = !{!44}
!49 = !DILocation(line: 0, scope: !45, inlinedAt: !50)
!50 = distinct !DILocation(line: 13, column: 20, scope: !51)
!51 = !DILexicalBlockFile(scope: !29, file: !1, discriminator: 455082055)
!52 = !DILocation(line: 6, column: 40, scope: !45, inlinedAt: !50)
!53 = !DILocalVariable(name: "n", arg: 1, scope: !54, file: !1, line: 5, type: !16)
!54 = distinct !DISubprogram(name: "halve", linkageName: "_ZL5halvei.__uniq.172223828402898781012738687314909924404", scope: !1, file: !1, line: 5, type: !46, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !55)
!55 = !{!53}
!56 = !DILocation(line: 0, scope: !54, inlinedAt: !57)
!57 = distinct !DILocation(line: 6, column: 34, scope: !58, inlinedAt: !50)
!58 = !DILexicalBlockFile(scope: !45, file: !1, discriminator: 455082007)
!59 = !DILocation(line: 5, column: 34, scope: !54, inlinedAt: !57)
!60 = !DILocation(line: 5, column: 36, scope: !54, inlinedAt: !57)
!61 = !DILocation(line: 5, column: 40, scope: !54, inlinedAt: !57)
!62 = !DILocation(line: 6, column: 43, scope: !45, inlinedAt: !50)
!63 = !DILocation(line: 0, scope: !29)
!64 = !DILocation(line: 14, column: 35, scope: !65)
!65 = distinct !DILexicalBlock(scope: !29, file: !1, line: 14, column: 11)
!66 = !DILocation(line: 14, column: 11, scope: !29)
!67 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!68 = !DILocation(line: 19, column: 10, scope: !13)
!69 = !DILocation(line: 19, column: 3, scope: !13)
!70 = !DILocation(line: 15, column: 16, scope: !65)
!71 = !DILocation(line: 15, column: 16, scope: !72)
!72 = !DILexicalBlockFile(scope: !65, file: !1, discriminator: 455082071)
!73 = !DILocation(line: 15, column: 9, scope: !74)
!74 = !DILexicalBlockFile(scope: !65, file: !1, discriminator: 455082079)
!75 = !DILocation(line: 15, column: 9, scope: !65)
!76 = !DILocation(line: 16, column: 14, scope: !29)
!77 = !DILocation(line: 16, column: 11, scope: !29)
!78 = !DILocation(line: 12, column: 38, scope: !30)
!79 = !DILocation(line: 13, column: 39, scope: !29)
!80 = !DILocation(line: 18, column: 3, scope: !26)
!81 = !DILocation(line: 10, column: 37, scope: !27)
!82 = distinct !{!82, !36, !83, !84, !85}
!83 = !DILocation(line: 18, column: 3, scope: !23)
!84 = !{!"llvm.loop.mustprogress"}
!85 = !{!"llvm.loop.unroll.disable"}
!86 = !DISubprogram(name: "report", scope: !1, file: !1, line: 3, type: !87, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!87 = !DISubroutineType(types: !88)
!88 = !{null, !17, !16}
!89 = !DISubprogram(name: "malloc", scope: !90, file: !90, line: 553, type: !91, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!90 = !DIFile(filename: "/usr/include/stdlib.h", directory: "", checksumkind: CSK_MD5, checksum: "4b47dc81a92f1fe77a152c0aac236718")
!91 = !DISubroutineType(types: !92)
!92 = !{!93, !94}
!93 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!94 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !95, line: 18, baseType: !96)
!95 = !DIFile(filename: "/usr/lib/llvm-19/lib/clang/19/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!96 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
