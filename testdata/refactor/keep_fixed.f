      PROGRAM KEEP
      IMPLICIT NONE
      INTEGER N, I, T
      PARAMETER (N = 500)
      REAL*8 PRESSURE(N), TEMPERATURE(N), CONDUCTIVITY(N), DENSITY(N)
      PRESSURE = 1
      TEMPERATURE = 2
      CONDUCTIVITY = 3
      DENSITY = 4
      DO 10 T = 1, 20 ! keep
C        A comment may say RETURN.
!$OMP TARGET TEAMS DISTRIBUTE PARALLEL DO
         DO I = 1, N
            PRESSURE(I) = PRESSURE(I) + TEMPERATURE(I)
     &         * CONDUCTIVITY(I) / DENSITY(I)
         END DO
         DENSITY(1) = T
   10 CONTINUE
      PRINT *, PRESSURE(1)
      END
