; ModuleID = 'cart.cpp'
source_filename = "cart.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%"struct.shop::Item" = type { i32, i32 }

@_ZN4shop16discount_percentE = dso_local local_unnamed_addr global i32 10, align 4

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none) uwtable
define dso_local noundef i32 @_ZN4shop10discountedEi(i32 noundef %price) local_unnamed_addr #0 {
entry:
  %0 = load i32, ptr @_ZN4shop16discount_percentE, align 4, !tbaa !5
  %mul = mul nsw i32 %0, %price
  %div.neg = sdiv i32 %mul, -100
  %sub = add i32 %div.neg, %price
  ret i32 %sub
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none) uwtable
define dso_local noundef i32 @_ZN4shop10line_totalERKNS_4ItemE(ptr nocapture noundef nonnull readonly align 4 dereferenceable(8) %item) local_unnamed_addr #1 {
entry:
  %count = getelementptr inbounds i8, ptr %item, i64 4
  %0 = load i32, ptr %count, align 4, !tbaa !9
  %cmp = icmp sgt i32 %0, 11
  %1 = load i32, ptr %item, align 4, !tbaa !11
  %call = tail call noundef i32 @_ZN4shop10discountedEi(i32 noundef %1)
  %sub = sext i1 %cmp to i32
  %.sink = add nsw i32 %0, %sub
  %mul5 = mul nsw i32 %call, %.sink
  ret i32 %mul5
}

; Function Attrs: mustprogress uwtable
define dso_local noundef i32 @_ZN4shop5totalEPKNS_4ItemEi(ptr nocapture noundef readonly %items, i32 noundef %count) local_unnamed_addr #2 {
entry:
  %cmp5 = icmp sgt i32 %count, 0
  br i1 %cmp5, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:                               ; preds = %entry
  %wide.trip.count = zext nneg i32 %count to i64
  br label %for.body

for.cond.cleanup:                                 ; preds = %for.body, %entry
  %sum.0.lcssa = phi i32 [ 0, %entry ], [ %add, %for.body ]
  tail call void @_ZN4shop6reportEi(i32 noundef %sum.0.lcssa)
  ret i32 %sum.0.lcssa

for.body:                                         ; preds = %for.body.preheader, %for.body
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %sum.06 = phi i32 [ 0, %for.body.preheader ], [ %add, %for.body ]
  %arrayidx = getelementptr inbounds %"struct.shop::Item", ptr %items, i64 %indvars.iv
  %call = tail call noundef i32 @_ZN4shop10line_totalERKNS_4ItemE(ptr noundef nonnull align 4 dereferenceable(8) %arrayidx)
  %add = add nsw i32 %call, %sum.06
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !12
}

declare void @_ZN4shop6reportEi(i32 noundef) local_unnamed_addr #3

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C++ TBAA"}
!9 = !{!10, !6, i64 4}
!10 = !{!"_ZTSN4shop4ItemE", !6, i64 0, !6, i64 4}
!11 = !{!10, !6, i64 0}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.unroll.disable"}
