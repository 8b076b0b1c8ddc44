C     Fixed form: labels, continuation marks, upper case and implicit types.
      SUBROUTINE NORM(X, N, XNORM)
      DOUBLE PRECISION X(N), XNORM
      XNORM = 0D0
! want missing-reduction XNORM
C$OMP TARGET TEAMS DISTRIBUTE PARALLEL DO
C$OMP& MAP(TO: X) MAP(TOFROM: XNORM)
      DO 10 I = 1, N
         XNORM = XNORM
     &      + X(I)**2
   10 CONTINUE
      END

      SUBROUTINE ROTATE(X, Y, Z, N, C, S)
      DIMENSION X(N), Y(N), Z(N)
! want missing-private TEMP
*$OMP TARGET TEAMS DISTRIBUTE PARALLEL DO MAP(X, Y)
! want unused-map Z
*$OMP+MAP(TO: Z)
      DO 20 I = 1, N
         TEMP = C*X(I) + S*Y(I)
         Y(I) = C*Y(I) - S*X(I)
         X(I) = TEMP
   20 CONTINUE
      END

      SUBROUTINE AXPY(X, Y, N, A)
      DIMENSION X(*), Y(*)
!$OMP TARGET TEAMS DISTRIBUTE PARALLEL DO MAP(TO: X(1:N))
!$OMP1MAP(Y(1:N)) PRIVATE(T)
      DO 30 I = 1, N
         T = A*X(I)
         IF (T .EQ. 0.0) GO TO 30
         Y(I) = Y(I) + T
   30 CONTINUE
      END
